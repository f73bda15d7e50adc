package detect

import "encoding/base64"

// A vendor describes keys that carry a fixed mark, most often a prefix.
type vendor struct {
	kind    string
	marks   string    // separated by spaces, of three bytes or more
	body    *alphabet // of what follows the mark
	minBody int
	lead    *alphabet // of what precedes the mark, if it isn't a prefix
}

var (
	pathBytes  = alphabetOf(alnumChars + "-_/")
	azureBytes = alphabetOf(alnumChars + "-_.~")
	paddedURL  = alphabetOf(alnumChars + "-_=")
)

// The lengths are lower than the vendors' own, so that a key that was cut
// short, or whose format has changed, is still found.
var vendors = []vendor{
	{"1password-token", "ops_eyJ", base64Any, 40, nil},
	{"age-key", "AGE-SECRET-KEY-1", upperAlnum, 30, nil},
	{"alibaba-key-id", "LTAI", alnum, 16, nil},
	{"anthropic-key", "sk-ant-", base64URL, 20, nil},
	{"artifactory-token", "AKCp cmVmdGtu", alnum, 50, nil},
	{"atlassian-token", "ATATT3 ATCTT3 ATBB", paddedURL, 28, nil},
	{awsKeyID, "AKIA ASIA ABIA ACCA", upperAlnum, 16, nil},
	{"aws-secret", "ABSKQmVkcm9j bedrock-api-key- IQoJb3JpZ2lu FwoGZXIvYXdz", base64Std, 40, nil},
	{"azure-key", "7Q~ 8Q~", azureBytes, 30, azureBytes},
	{"azure-key", "JQQJ99", base64Std, 20, alnum},
	{"brevo-key", "xkeysib- xsmtpsib-", base64URL, 40, nil},
	{"buildkite-token", "bkua_", alnum, 30, nil},
	{"cerebras-key", "csk-", alnum, 40, nil},
	{"circleci-token", "CCIPAT_ CCIPRJ_", identifier, 40, nil},
	{"databricks-token", "dapi", hex, 32, nil},
	{"digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", hex, 32, nil},
	{"discord-webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", pathBytes, 40, nil},
	{"docker-token", "dckr_pat_ dckr_oat_", base64URL, 20, nil},
	{"doppler-token", "dp.pt. dp.st. dp.sa. dp.ct.", dotted, 30, nil},
	{"figma-token", "figd_", base64URL, 30, nil},
	{"fly-token", "fo1_ fm2_", base64Any, 40, nil},
	{"github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", identifier, 20, nil},
	{"gitlab-token", "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glagent- GR1348941", dotted, 18, nil},
	{"google-key", "AIza", base64URL, 30, nil},
	{"google-token", "GOCSPX- ya29. 1//0", dotted, 24, nil},
	{"grafana-token", "glsa_ glc_ eyJrIjoi", base64Any, 30, nil},
	{"groq-key", "gsk_", alnum, 30, nil},
	{"heroku-key", "HRKU-", base64URL, 30, nil},
	{"huggingface-token", "hf_ api_org_", alnum, 30, nil},
	{"langsmith-key", "lsv2_pt_ lsv2_sk_", identifier, 30, nil},
	{"linear-key", "lin_api_ lin_oauth_", alnum, 30, nil},
	{"mailgun-key", "key-", hex, 32, nil},
	{"netlify-token", "nfp_", alnum, 30, nil},
	{"newrelic-key", "NRAK- NRII-", base64URL, 24, nil},
	{"notion-token", "ntn_ secret_", alnum, 40, nil},
	{"npm-token", "npm_", alnum, 30, nil},
	{"nvidia-key", "nvapi-", base64URL, 40, nil},
	{"openrouter-key", "sk-or-", base64URL, 30, nil},
	{"perplexity-key", "pplx-", alnum, 30, nil},
	{"pinecone-key", "pcsk_", identifier, 30, nil},
	{"planetscale-token", "pscale_tkn_ pscale_pw_ pscale_oauth_", dotted, 30, nil},
	{"postman-key", "PMAK-", base64URL, 40, nil},
	{privateKey, encodedKeyHeaders(), base64Std, 40, nil},
	{"pulumi-token", "pul-", hex, 40, nil},
	{"pypi-token", "pypi-Ag", base64URL, 40, nil},
	{"replicate-token", "r8_", alnum, 30, nil},
	{"rubygems-key", "rubygems_", hex, 40, nil},
	{"sendgrid-key", "SG.", dotted, 50, nil},
	{"sentry-token", "sntrys_ sntryu_", base64Any, 40, nil},
	{"shopify-token", "shpat_ shpca_ shppa_ shpss_", hex, 30, nil},
	{"slack-token", "xoxa- xoxb- xoxc- xoxd- xoxe- xoxe. xoxp- xoxr- xoxs- xapp-", dotted, 20, nil},
	{"slack-webhook", "hooks.slack.com/", pathBytes, 40, nil},
	{"sonar-token", "sqa_ sqp_ squ_", hex, 40, nil},
	{"square-token", "sq0atp- sq0csp-", base64URL, 20, nil},
	{"stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", alnum, 16, nil},
	{"supabase-key", "sbp_ sb_secret_", base64URL, 24, nil},
	{"tailscale-key", "tskey-", base64URL, 20, nil},
	{"tavily-key", "tvly-", base64URL, 24, nil},
	{"telegram-token", ":AA", base64URL, 32, digits},
	{"terraform-token", ".atlasv1.", paddedURL, 40, alnum},
	{"twilio-key", "SK0 SK1 SK2 SK3 SK4 SK5 SK6 SK7 SK8 SK9 SKa SKb SKc SKd SKe SKf", hex, 31, nil},
	{"vault-token", "hvs. hvb. hvr.", base64URL, 24, nil},
	{"xai-key", "xai-", alnum, 40, nil},
	// Last, so that the vendors who extend this prefix are tried first.
	{"openai-key", "sk-", base64URL, 20, nil},
}

// encodedKeyHeaders returns how private keys start when the whole file is in
// base64, as in a kubeconfig.
func encodedKeyHeaders() (marks string) {
	for _, algorithm := range []string{"", "RSA ", "EC ", "OPENSSH ", "ENCRYPTED "} {
		header := "-----BEGIN " + algorithm + "PRIVATE"
		marks += base64.StdEncoding.EncodeToString([]byte(header[:len(header)/3*3])) + " "
	}
	return marks
}

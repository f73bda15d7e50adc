package terminal

import "github.com/vitals/vitals/internal/store"

// Serving says where the server is, and how to log in. secret is set for a token that was just made.
func (p *Printer) Serving(url, secret string, hasSetting bool) {
	p.line("vitals is serving on %s", p.paint(bold, url))
	p.blank()
	switch {
	case secret != "":
		p.Say("Log in with this link. It holds an admin's token, and can't be shown again:")
		p.line("  %s/login?token=%s", url, secret)
	case hasSetting:
		p.Say("Log in with the token in VITALS_TOKEN.")
	default:
		p.Suggest("Log in with your token, or make one", "tokens create NAME --role admin")
	}
	p.blank()
}

// Checked says what serve would do with the store.
func (p *Printer) Checked(schema store.Schema) {
	p.Say("The settings are valid.")
	p.line("The store is %s.", OneLine(schema.Store))
	switch {
	case schema.IsCurrent:
		p.Say("Its schema is %d, and needs no migration.", schema.Stored)
	case schema.Stored == 0:
		p.Say("It has no tables yet; serve would create them.")
	case schema.Stored == schema.Known:
		p.Say("Its schema is %d; serve would migrate the queue's tables.", schema.Stored)
	default:
		p.Say("Its schema is %d; serve would migrate it to %d. Back it up first.", schema.Stored, schema.Known)
	}
}

// Tokens prints a line for each token.
func (p *Printer) Tokens(tokens []store.Token) {
	p.line("%s", p.paint(faint, "ROLE    MADE        REVOKED     NAME"))
	for _, token := range tokens {
		revoked := "-"
		if token.RevokedAt != nil {
			revoked = token.RevokedAt.Local().Format("2006-01-02")
		}
		p.line("%s%s  %s%s", fit(OneLine(token.Role), 8), token.CreatedAt.Local().Format("2006-01-02"), fit(revoked, 12), OneLine(token.Name))
	}
}

package config

import (
	"errors"
	"net"
	"strconv"
	"strings"
	"unicode"
)

type serverSettings struct {
	// Token is an admin's token to serve, and the one that scan --to sends.
	Token  string
	Server struct {
		Listen          string
		TLSCert, TLSKey string
		Workers         bool
		// BodyMiB bounds a request as it is sent, and UnpackedMiB once it is unpacked.
		BodyMiB, UnpackedMiB int
	}
	Log struct {
		Format, Level string
	}
}

func (s *Settings) serverTable() []*setting {
	server := &s.Server
	server.Listen, server.Workers, server.BodyMiB, server.UnpackedMiB = "127.0.0.1:8484", true, 32, 64
	s.Log.Format, s.Log.Level = "text", "info"
	return []*setting{
		{key: "token", value: text(&s.Token, checkToken), hide: hideAll,
			about: "For serve, an admin's token; for scan --to, the token to send"},
		{key: "server.listen", value: text(&server.Listen, checkAddress),
			about: "Address that serve listens on"},
		{key: "server.tls_cert", value: text(&server.TLSCert, nil),
			about: "PEM file of a certificate, to serve HTTPS"},
		{key: "server.tls_key", value: text(&server.TLSKey, nil),
			about: "PEM file of its key"},
		{key: "server.workers", value: flag(&server.Workers),
			about: "Whether serve also works the queue"},
		{key: "server.body_mib", value: number(&server.BodyMiB, 1, 512),
			about: "Largest request, in MiB as it is sent"},
		{key: "server.unpacked_mib", value: number(&server.UnpackedMiB, 1, 512),
			about: "Largest request, in MiB once it is unpacked"},
		{key: "log.format", value: choice(&s.Log.Format, "text", "json"),
			about: "How serve and worker log: text or json"},
		{key: "log.level", value: choice(&s.Log.Level, "debug", "info", "warn", "error"),
			about: "What they log: debug, info, warn or error"},
	}
}

func (s *Settings) checkServer() error {
	switch server := s.Server; {
	case server.TLSCert != "" && server.TLSKey == "":
		return s.Refuse("server.tls_cert", errors.New("needs server.tls_key too"))
	case server.TLSCert == "" && server.TLSKey != "":
		return s.Refuse("server.tls_key", errors.New("needs server.tls_cert too"))
	}
	return nil
}

func checkToken(token string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return errors.New("must be printable ASCII with no space, to fit in an HTTP header")
	}
	return nil
}

func checkAddress(address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return errors.New(`must be a host and a port, such as "127.0.0.1:8484", or ":8484" for every interface`)
	}
	return nil
}

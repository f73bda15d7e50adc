package config

type operationSettings struct {
	Alerts struct {
		URL string
	}
}

func (s *Settings) operationTable() []*setting {
	return []*setting{
		{key: "alerts.url", value: text(&s.Alerts.URL, checkURL), hide: hideAll,
			about: "Webhook that alerts are posted to"},
	}
}

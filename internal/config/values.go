package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A value checks and stores one kind of setting. Its errors continue a
// sentence that begins with the key.
type value struct {
	set  func(raw any) error
	show func() string
}

// typed is a value from the environment or a flag, where everything is text.
type typed string

func asText(raw any) (string, bool) {
	switch raw := raw.(type) {
	case typed:
		return strings.TrimSpace(string(raw)), true
	case string:
		return strings.TrimSpace(raw), true
	}
	return "", false
}

func checkedText(raw any, check func(string) error) (string, error) {
	s, ok := asText(raw)
	switch {
	case !ok:
		return "", errors.New("must be text in quotes")
	case s == "":
		return "", errors.New("is blank; give a value, or remove it")
	case check != nil:
		return s, check(s)
	}
	return s, nil
}

func text(field *string, check func(string) error) value {
	return value{
		set: func(raw any) (err error) {
			*field, err = checkedText(raw, check)
			return err
		},
		show: func() string { return *field },
	}
}

func choice(field *string, choices ...string) value {
	return text(field, func(s string) error {
		if !slices.Contains(choices, s) {
			return fmt.Errorf("must be one of %s, not %q", strings.Join(choices, ", "), s)
		}
		return nil
	})
}

func list(field *[]string, check func(string) error) value {
	return value{
		set: func(raw any) error {
			items, ok := raw.([]any)
			if joined, isTyped := raw.(typed); isTyped {
				for item := range strings.SplitSeq(string(joined), ",") {
					items = append(items, item)
				}
			} else if !ok {
				return errors.New(`must be a list, such as ["a", "b"]`)
			}
			*field = make([]string, len(items))
			for i, item := range items {
				var err error
				if (*field)[i], err = checkedText(item, check); err != nil {
					return err
				}
			}
			return nil
		},
		show: func() string { return strings.Join(*field, ", ") },
	}
}

// patterns is a list of regular expressions. A variable holds just one, since
// a comma can be part of it.
func patterns(field *[]string) value {
	items := list(field, checkPattern)
	return value{
		set: func(raw any) error {
			if one, ok := raw.(typed); ok {
				raw = []any{one}
			}
			return items.set(raw)
		},
		show: items.show,
	}
}

func flag(field *bool) value {
	return value{
		set: func(raw any) (err error) {
			switch raw := raw.(type) {
			case bool:
				*field = raw
			case typed:
				if *field, err = strconv.ParseBool(strings.TrimSpace(string(raw))); err != nil {
					return fmt.Errorf("must be true or false, not %q", raw)
				}
			default:
				return errors.New("must be true or false, without quotes")
			}
			return nil
		},
		show: func() string { return strconv.FormatBool(*field) },
	}
}

func number[N int | float64](field *N, least, most N) value {
	show := func(n N) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }
	return value{
		set: func(raw any) error {
			_, quoted := raw.(string)
			parsed, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(raw)), 64)
			switch {
			case quoted && err == nil:
				return errors.New("must be a number, without quotes")
			case err != nil || !(parsed >= float64(least) && parsed <= float64(most)):
				return fmt.Errorf("must be a number from %s to %s, not %q", show(least), show(most), fmt.Sprint(raw))
			case float64(N(parsed)) != parsed:
				return fmt.Errorf("must be a whole number, not %v", raw)
			}
			*field = N(parsed)
			return nil
		},
		show: func() string { return show(*field) },
	}
}

func duration(field *time.Duration) value {
	return value{
		set: func(raw any) error {
			s, _ := asText(raw)
			parsed, err := parseDuration(s)
			switch {
			case err != nil:
				return fmt.Errorf(`must be a time with its unit and no space, such as "90s", "2m", "12h" or "7d", not %q`, fmt.Sprint(raw))
			case parsed <= 0:
				return fmt.Errorf("must be more than zero, not %q", s)
			}
			*field = parsed
			return nil
		},
		show: func() string { return zeroUnits.ReplaceAllString(field.String(), "$1") },
	}
}

// zeroUnits finds what "24h0m0s" has more than "24h".
var zeroUnits = regexp.MustCompile(`([hm])(?:0m)?0s$`)

// parseDuration also takes whole days, since --since does.
func parseDuration(s string) (time.Duration, error) {
	if number, inDays := strings.CutSuffix(s, "d"); inDays {
		days, err := strconv.ParseInt(number, 10, 16) // more would overflow
		return time.Duration(days) * 24 * time.Hour, err
	}
	return time.ParseDuration(s)
}

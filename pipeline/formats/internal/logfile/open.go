package logfile

import "io"

// Open returns the text in r as UTF-8, without its compression. Closing it leaves r open.
func Open(r io.Reader) (io.ReadCloser, error) {
	t, err := openText(r, defaultLimits)
	if err != nil {
		return nil, err
	}
	return openedText{t}, nil
}

type openedText struct{ *text }

func (t openedText) Close() error {
	t.close()
	return nil
}

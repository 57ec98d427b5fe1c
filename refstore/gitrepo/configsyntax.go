package gitrepo

import (
	"errors"
	"fmt"
	"strings"
)

// parseConfig reads the syntax described in git-config(1).
func parseConfig(text string) ([]entry, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	p := configParser{rest: text}
	var entries []entry
	for section := ""; ; {
		p.skip(" \t\r\n")
		var err error
		switch c := p.peek(); {
		case p.rest == "":
			return entries, nil
		case c == '#' || c == ';':
			p.skipLine()
		case c == '[':
			section, err = p.section()
		default:
			var e entry
			e, err = p.setting(section)
			entries = append(entries, e)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:len(text)-len(p.rest)], "\n"), err)
		}
	}
}

type configParser struct{ rest string }

// peek treats the end of the text as the end of a line.
func (p *configParser) peek() byte {
	if p.rest == "" {
		return '\n'
	}
	return p.rest[0]
}

func (p *configParser) next() byte {
	c := p.peek()
	p.rest = p.rest[min(1, len(p.rest)):]
	return c
}

func (p *configParser) accept(c byte) bool {
	return p.peek() == c && p.next() == c
}

func (p *configParser) skip(set string) { p.rest = strings.TrimLeft(p.rest, set) }

func (p *configParser) skipLine() {
	line, _, _ := strings.Cut(p.rest, "\n")
	p.rest = p.rest[len(line):]
}

// name reads letters, digits and the given punctuation, in lower case.
func (p *configParser) name(punctuation string) string {
	start := p.rest
	for c := p.peek(); isLetter(c) || '0' <= c && c <= '9' || strings.IndexByte(punctuation, c) >= 0; c = p.peek() {
		p.next()
	}
	return strings.ToLower(start[:len(start)-len(p.rest)])
}

// section returns the prefix that a header gives to the keys below it.
func (p *configParser) section() (string, error) {
	p.next()
	name := p.name("-.")
	if name != "" && p.accept(']') {
		return name + ".", nil
	}
	if c := p.peek(); c == ' ' || c == '\t' {
		p.skip(" \t")
		if sub, ok := p.subsection(); ok && p.accept(']') {
			return name + "." + sub + ".", nil
		}
	}
	return "", errors.New(`a section header must look like [section] or [section "name"]`)
}

func (p *configParser) subsection() (string, bool) {
	if !p.accept('"') {
		return "", false
	}
	var sub strings.Builder
	for !p.accept('"') {
		p.accept('\\')
		if p.peek() == '\n' {
			return "", false
		}
		sub.WriteByte(p.next())
	}
	return sub.String(), true
}

func (p *configParser) setting(section string) (e entry, err error) {
	if isLetter(p.peek()) {
		e.key = section + p.name("-")
		p.skip(" \t")
		if e.bare = p.peek() == '\n'; e.bare {
			return e, nil
		}
		if p.accept('=') {
			e.value, err = p.value()
			return e, err
		}
	}
	return e, errors.New("a setting must look like name = value")
}

func (p *configParser) value() (string, error) {
	var value []byte
	keep, quoted := 0, false // blanks after value[:keep] are dropped if nothing follows them
	for p.peek() != '\n' {
		switch c := p.next(); {
		case !quoted && (c == '#' || c == ';'):
			p.skipLine()
			continue
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(value) > 0 {
				value = append(value, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			value = append(value, c)
		case !p.accept('\n'):
			i := strings.IndexByte(`ntb\"`, p.next())
			if i < 0 {
				return "", errors.New(`unknown escape: write a backslash as \\`)
			}
			value = append(value, "\n\t\b\\\""[i])
		}
		keep = len(value)
	}
	if quoted {
		return "", errors.New("a quote is not closed")
	}
	return string(value[:keep]), nil
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

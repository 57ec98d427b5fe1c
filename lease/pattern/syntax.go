package pattern

import (
	"errors"
	"strings"
)

type termKind uint8

const (
	textTerm  termKind = iota // a run of literal characters, slashes included
	starTerm                  // one *; whether two make a ** depends on the alternatives around them
	anyTerm                   // ?
	classTerm                 // [...]
	braceTerm                 // {...}
)

// A term is one element of a pattern's syntax.
type term struct {
	kind         termKind
	text, folded string // of a textTerm, unescaped
	class        *class
	alternatives [][]term
}

var errAlternatives = errors.New("its braces expand past the limit of 256 alternatives")

func syntaxError(cause string) error { return errors.New("bad syntax: " + cause) }

func parseTerms(s string) ([]term, error) {
	p := parser{rest: s}
	terms, err := p.sequence(false)
	if err == nil && expansions(terms) > maxAlternatives {
		err = errAlternatives
	}
	return terms, err
}

// expansions counts the brace-free patterns that terms stand for, giving up just past the limit.
func expansions(terms []term) int {
	product := 1
	for _, t := range terms {
		sum := 0
		for _, alternative := range t.alternatives {
			sum += expansions(alternative)
		}
		product = min(product*max(sum, 1), maxAlternatives+1)
	}
	return product
}

type parser struct{ rest string }

func (p *parser) skip(prefix string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, prefix)
	return ok
}

// sequence reads to the end of the pattern or, inside braces, of the alternative.
func (p *parser) sequence(braced bool) ([]term, error) {
	var terms []term
	if !braced {
		terms = make([]term, 0, 6)
	}
	for p.rest != "" && (!braced || p.rest[0] != ',' && p.rest[0] != '}') {
		t, err := p.term(braced)
		if err != nil {
			return nil, err
		}
		terms = append(terms, t)
	}
	return terms, nil
}

func (p *parser) term(braced bool) (term, error) {
	switch {
	case p.skip("*"):
		return term{kind: starTerm}, nil
	case p.skip("?"):
		return term{kind: anyTerm}, nil
	case p.skip("["):
		return p.class()
	case p.skip("{"):
		return p.braces()
	case p.skip("}"):
		return term{}, syntaxError("a } has no {")
	}
	return p.text(braced)
}

func (p *parser) text(braced bool) (term, error) {
	n := 0
	for ; n < len(p.rest); n++ {
		c := p.rest[n]
		if c == '*' || c == '?' || c == '[' || c == '{' || c == '}' || c == ',' && braced {
			break
		}
		if c == '\\' {
			n++
		}
	}
	if n > len(p.rest) {
		return term{}, syntaxError("it ends in a backslash")
	}
	text := unescape(p.rest[:n])
	p.rest = p.rest[n:]
	return term{kind: textTerm, text: text, folded: Fold(text)}, nil
}

func (p *parser) braces() (term, error) {
	t := term{kind: braceTerm}
	for {
		alternative, err := p.sequence(true)
		if err != nil {
			return term{}, err
		}
		t.alternatives = append(t.alternatives, alternative)
		if p.skip("}") {
			return t, nil
		}
		if !p.skip(",") {
			return term{}, syntaxError("a { is not closed")
		}
	}
}

func (p *parser) class() (term, error) {
	negated := p.skip("!") || p.skip("^")
	for n := 0; n < len(p.rest); n++ {
		switch {
		case p.rest[n] == '\\':
			n++
		case p.rest[n] == ']' && n > 0: // A ] that comes first is a member.
			c := newClass(p.rest[:n], negated)
			p.rest = p.rest[n+1:]
			return term{kind: classTerm, class: c}, nil
		}
	}
	return term{}, syntaxError("a [ is not closed")
}

// appendKey spells terms in their folded form, escaping only what must be.
func appendKey(key []byte, terms []term, chars string) []byte {
	for _, t := range terms {
		switch t.kind {
		case textTerm:
			key = append(key, escape(t.folded, chars)...)
		case starTerm:
			key = append(key, '*')
		case anyTerm:
			key = append(key, '?')
		case classTerm:
			key = append(key, t.class.key...)
		case braceTerm:
			separator := byte('{')
			for _, alternative := range t.alternatives {
				key = appendKey(append(key, separator), alternative, special+",")
				separator = ','
			}
			key = append(key, '}')
		}
	}
	return key
}

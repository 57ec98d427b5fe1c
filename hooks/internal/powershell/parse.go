package powershell

import (
	"cmp"
	"errors"
	"strings"
)

// maxDepth bounds brackets within brackets.
const maxDepth = 64

// ErrTooDeep is returned by [Parse] for a script that PowerShell may well run.
var ErrTooDeep = errors.New("too many brackets within brackets")

var errSyntax = errors.New("syntax error")

// Parse reads a script. PowerShell runs no part of one that has an error.
func Parse(source string) (Script, error) {
	p := parser{rest: strings.ReplaceAll(source, "\r\n", "\n")}
	script := p.script()
	if p.rest != "" {
		p.fail()
	}
	if p.err != nil {
		return nil, p.err
	}
	return script, nil
}

type parser struct {
	rest  string
	depth int
	err   error
}

// fail drops the rest of the source, which ends every loop.
func (p *parser) fail() { p.rest, p.err = "", cmp.Or(p.err, errSyntax) }

// at reports whether one of chars comes next.
func (p *parser) at(chars string) bool {
	return p.rest != "" && strings.IndexByte(chars, p.rest[0]) >= 0
}

func (p *parser) take(prefix string) (taken bool) {
	p.rest, taken = strings.CutPrefix(p.rest, prefix)
	return taken
}

// takeUntil takes the text before the next of chars, or else all that is left.
func (p *parser) takeUntil(chars string) (text string) {
	end := strings.IndexAny(p.rest, chars)
	if end < 0 {
		end = len(p.rest)
	}
	text, p.rest = p.rest[:end], p.rest[end:]
	return text
}

// takeThrough takes a closing mark that must come, and returns the text before it.
func (p *parser) takeThrough(mark string) string {
	text, rest, found := strings.Cut(p.rest, mark)
	if p.rest = rest; !found {
		p.fail()
	}
	return text
}

// skip passes over spaces, comments, and any of chars.
func (p *parser) skip(chars string) {
	for {
		switch {
		case p.at(" \t") || p.at(chars):
			p.rest = p.rest[1:]
		case p.take("`\n"):
		case p.take("<#"):
			p.takeThrough("#>")
		case p.take("#"):
			p.takeUntil("\n")
		default:
			return
		}
	}
}

// script reads up to a closing bracket, or to the end.
func (p *parser) script() (script Script) {
	optional := false
	for p.skip(";\n"); p.rest != "" && !p.at(")}"); p.skip(";\n") {
		s := p.statement()
		s.Optional, optional = optional, p.take("||")
		s.Chained = optional || p.take("&&")
		s.Background = !s.Chained && p.take("&")
		script = append(script, s)
	}
	return script
}

// bracketed reads what follows an opening bracket.
func (p *parser) bracketed(kind Kind, closing string) Part {
	if p.depth++; p.depth > maxDepth {
		p.rest, p.err = "", ErrTooDeep
	}
	part := Part{Kind: kind, Script: p.script()}
	if p.depth--; !p.take(closing) {
		p.fail()
	}
	return part
}

func (p *parser) statement() (s Statement) {
	s.Sets, s.Updates = p.assignment()
	for {
		s.Pipeline = append(s.Pipeline, p.command())
		if strings.HasPrefix(p.rest, "||") || !p.take("|") {
			return s
		}
		p.skip("\n")
	}
}

// assignment takes "$a =" or the like, if that comes next.
func (p *parser) assignment() (variable string, updates bool) {
	ahead := *p
	if ahead.take("[") { // a type
		ahead.takeUntil("$ \n")
		ahead.skip("")
	}
	if !ahead.take("$") {
		return "", false
	}
	variable = ahead.name()
	if ahead.skip(""); ahead.at("+-*/%") {
		ahead.rest, updates = ahead.rest[1:], true
	}
	if variable == "" || !ahead.take("=") {
		return "", false
	}
	*p = ahead
	p.skip("\n")
	return variable, updates
}

func (p *parser) command() (c Command) {
	c.Called = p.take("&") || p.take(". ")
	for p.skip(""); p.rest != "" && !p.at(";|&)}\n"); p.skip("") {
		if !p.redirect(&c) {
			c.Args = append(c.Args, p.list())
		}
		if c.awaitsBlock() {
			p.skip("\n")
		}
	}
	if len(c.Args) == 0 {
		p.fail()
	}
	return c
}

// awaitsBlock reports whether c is a keyword, perhaps with a condition, whose block may be on the next line.
func (c Command) awaitsBlock() bool {
	if len(c.Args) == 0 || len(c.Args) > 2 || !IsControl(c.Args[0].Keyword()) {
		return false
	}
	_, has := c.Args[len(c.Args)-1].Part(Block)
	return !has
}

// redirect takes a redirection, if one comes next.
func (p *parser) redirect(c *Command) bool {
	if len(p.rest) > 1 && p.at("123456*") && p.rest[1] == '>' {
		p.rest = p.rest[1:]
	}
	if !p.take(">") {
		return false
	}
	if !p.take("&1") {
		p.take(">")
		p.skip("")
		c.Redirects = append(c.Redirects, p.word())
	}
	return true
}

func (p *parser) list() (list List) {
	p.take(",") // which makes a list of one
	for {
		list = append(list, p.word())
		if p.skip(""); !p.take(",") {
			return list
		}
		p.skip("\n")
	}
}

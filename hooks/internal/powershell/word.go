package powershell

import (
	"strings"
	"unicode"
)

// ends are the characters that end any word.
const ends = " \t\n;|&,){}"

func (p *parser) word() (w Word) {
	switch {
	case p.at("<") || strings.HasPrefix(p.rest, "--%"): // one is reserved, and the other turns parsing off
		p.fail()
	case p.take("{"):
		return Word{p.bracketed(Block, "}")}
	case p.take("@{"):
		w = Word{p.bracketed(Table, "}")}
	case p.take("("), p.take("@("), p.take("$("):
		w = Word{p.bracketed(Group, ")")}
	case p.take("@'"):
		w = Word{{Kind: Quoted, Text: strings.TrimPrefix(p.takeThrough("\n'@"), "\n")}}
	case p.take(`@"`):
		inner := parser{rest: strings.TrimPrefix(p.takeThrough("\n\"@"), "\n"), depth: p.depth}
		if w = inner.expandable(""); inner.err != nil {
			p.rest, p.err = "", inner.err
		}
	case p.at(`'"`):
		w = p.part()
	case p.at("$"):
		if w = p.part(); !p.at(".[>") {
			return p.generic(w)
		}
	case p.take("@"): // a variable that holds several arguments
		return Word{{Kind: Variable, Text: "@" + p.name()}}
	default:
		return p.generic(nil)
	}
	return p.members(w)
}

// generic reads the rest of a word such as src/$name.go, in which a dot or a ">" is only text.
func (p *parser) generic(w Word) Word {
	for p.rest != "" && !p.at(ends) && !p.at("(") && !strings.HasPrefix(p.rest, "`\n") {
		w = append(w, p.part()...)
	}
	if len(w) == 0 {
		p.fail()
		return Word{{Kind: Quoted}}
	}
	if strings.Contains(w[len(w)-1].Text, "]::") && p.take("(") {
		return p.members(append(w, p.bracketed(Arguments, ")")))
	}
	return w
}

// members reads the properties, indexes and method calls that follow a value.
func (p *parser) members(w Word) Word {
	for p.at(".[") {
		if w = append(w, Part{Kind: Member, Text: p.takeUntil(ends + `('">`)}); p.take("(") {
			w = append(w, p.bracketed(Arguments, ")"))
		}
	}
	return w
}

// part reads a run of plain text, or one thing that is not.
func (p *parser) part() Word {
	switch {
	case p.take("'"):
		texts := []string{p.takeThrough("'")}
		for p.take("'") {
			texts = append(texts, p.takeThrough("'"))
		}
		return Word{{Kind: Quoted, Text: strings.Join(texts, "'")}}
	case p.take(`"`):
		w := p.expandable(`"`)
		for p.take(`""`) {
			w = append(append(w, Part{Kind: Quoted, Text: `"`}), p.expandable(`"`)...)
		}
		p.takeThrough(`"`)
		return w
	case p.at("$`"):
		return Word{p.expansion()}
	}
	return Word{{Kind: Bare, Text: p.takeUntil(ends + "('\"$`")}}
}

// expandable reads the inside of a string in which variables count, up to quote or else to the end.
func (p *parser) expandable(quote string) (w Word) {
	for {
		if w = append(w, Part{Kind: Quoted, Text: p.takeUntil("$`" + quote)}); !p.at("$`") {
			return w
		}
		w = append(w, p.expansion())
	}
}

// expansion reads what starts with a dollar or a backquote.
func (p *parser) expansion() Part {
	switch {
	case p.take("$("):
		return p.bracketed(Group, ")")
	case p.take("$"):
		if name := p.name(); name != "" {
			return Part{Kind: Variable, Text: name}
		}
		return Part{Kind: Quoted, Text: "$"}
	case p.take("`n"):
		return Part{Kind: Quoted, Text: "\n"}
	case p.take("`r"):
		return Part{Kind: Quoted, Text: "\r"}
	case p.take("`t"):
		return Part{Kind: Quoted, Text: "\t"}
	}
	end := min(len("`x"), len(p.rest))
	escaped := Part{Kind: Quoted, Text: p.rest[1:end]}
	p.rest = p.rest[end:]
	return escaped
}

// name reads the name of a variable, with any scope such as "env:".
func (p *parser) name() string {
	if p.take("{") {
		return p.takeThrough("}")
	}
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_:?", r)
	})
	name := p.rest[:len(p.rest)-len(rest)]
	p.rest = rest
	return name
}

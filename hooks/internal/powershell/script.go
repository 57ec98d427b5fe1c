// Package powershell splits a PowerShell script into commands and words. That is less than
// its grammar: a keyword is a command like any other, and an operator is a word.
package powershell

import "strings"

// A Script is a list of statements.
type Script []Statement

// A Statement is a pipeline, and what is done with it.
type Statement struct {
	Pipeline   []Command
	Sets       string // the variable that is assigned to, if any
	Updates    bool   // the assignment builds on the old value, as += does
	Chained    bool   // && or || follows it
	Optional   bool   // it follows ||
	Background bool
}

// A Command is one part of a pipeline. It has at least one argument, the first being its name.
type Command struct {
	Args      []List
	Redirects []Word // the files that its output goes to
	Called    bool   // by & or a dot, so that even a string names a command
}

// A List is words with commas between them. Most have one word, and none is empty.
type List []Word

// A Word is parts with no space between them, and at least one.
type Word []Part

// A Part is a piece of a word.
type Part struct {
	Kind   Kind
	Text   string // without quotes and escapes, or a variable's name
	Script Script // between brackets
}

// A Kind is the form of a Part.
type Kind int

// The kinds of part.
const (
	Bare      Kind = iota
	Quoted         // or escaped
	Variable       // $a
	Member         // .a or [0], after a value
	Group          // (a), $(a) or @(a)
	Arguments      // of a method
	Block          // {a}
	Table          // @{a = 1}
)

// Part returns the only part of l, if it has just one and that is of kind k.
func (l List) Part(k Kind) (_ Part, ok bool) {
	return l[0][0], len(l) == 1 && len(l[0]) == 1 && l[0][0].Kind == k
}

// Keyword returns l in lower case if it is one bare word, or else "".
func (l List) Keyword() string {
	if part, ok := l.Part(Bare); ok {
		return strings.ToLower(part.Text)
	}
	return ""
}

// IsExpression reports whether c computes a value, rather than naming something to run.
func (c Command) IsExpression() bool {
	first := c.Args[0][0][0]
	return !c.Called && (first.Kind != Bare || strings.ContainsAny(first.Text[:1], "[!-+") || strings.Trim(first.Text, "0123456789.") == "")
}

// IsControl reports whether word is a keyword whose block may run where it stands.
func IsControl(word string) bool {
	switch word {
	case "if", "elseif", "else", "foreach", "for", "while", "do", "until", "try", "catch", "finally":
		return true
	}
	return false
}

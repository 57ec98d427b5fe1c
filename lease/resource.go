package lease

import "strings"

// A Resource is something other than a path that can be leased, such as a test
// database, or one port of a pool.
type Resource struct {
	Name string `json:"name"`
	// Member is set if Name is a pool. It is "*" where any member would do.
	Member string `json:"member,omitempty"`
}

// Among a lease's patterns a resource is spelled with "[/]", a class that matches no
// character. So whatever reads it as a glob, as the first release does, finds a
// valid pattern that has no path in common with any other.
const (
	resourceSeparator = "[/]"
	resourcePrefix    = "resource" + resourceSeparator
)

// ResourceOf returns the resource that one of a lease's patterns stands for, if any.
func ResourceOf(pattern string) (r Resource, ok bool) {
	rest, ok := strings.CutPrefix(pattern, resourcePrefix)
	if ok {
		r.Name, r.Member, _ = strings.Cut(rest, resourceSeparator)
	}
	return r, ok
}

// Pattern returns r as it stands among a lease's patterns, such as "resource[/]db".
func (r Resource) Pattern() string {
	if r.Member == "" {
		return resourcePrefix + r.Name
	}
	return resourcePrefix + r.Name + resourceSeparator + r.Member
}

// String returns the name by which to ask for r, such as "db", "port" or "port:3000".
func (r Resource) String() string {
	if r.Member == "" || r.Member == "*" {
		return r.Name
	}
	return r.Name + ":" + r.Member
}

package board

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// maxMembers is enough for every port.
const maxMembers = 1 << 16

// resource returns what a name stands for. For a pool it returns the members too.
func (s *Settings) resource(name string) (lease.Resource, []string, error) {
	if err := ledger.CheckResource(name); err != nil {
		return lease.Resource{}, nil, err
	}
	pool, member, named := strings.Cut(name, ":")
	pool = strings.ToLower(pool)
	members, err := s.pool(pool)
	if len(members) > 0 && !named {
		return lease.Resource{Name: pool, Member: ledger.AnyMember}, members, err
	}
	if i := slices.IndexFunc(members, func(m string) bool { return strings.EqualFold(m, member) }); i >= 0 {
		return lease.Resource{Name: pool, Member: members[i]}, nil, err
	}
	return lease.Resource{Name: name}, nil, err
}

// pool returns a pool's members, or none if there is no such pool. A pool is read only when
// it is asked for, so that a bad one in a team's file cannot put the hooks out of action.
func (s *Settings) pool(name string) ([]string, error) {
	value, source := s.pools.get("dibs.pool." + name)
	members, err := parseMembers(value)
	if err == nil && len(members) > 0 {
		_, err = poolVariable(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return members, nil
}

// parseMembers reads words and ranges of numbers, with spaces or commas between them.
func parseMembers(value string) (members []string, _ error) {
	seen := map[string]bool{}
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		more, err := expandRange(word)
		if err = errors.Join(ledger.CheckResource(word), err); err != nil {
			return nil, err
		}
		for _, member := range more {
			if key := pattern.Fold(member); !seen[key] {
				seen[key], members = true, append(members, member)
			}
		}
		if len(members) > maxMembers {
			return nil, &lease.LimitError{What: "the pool", Limit: "65,536 members"}
		}
	}
	return members, nil
}

// expandRange returns the numbers of a range such as 3000-3009, or else the word itself.
// It stops just past the limit.
func expandRange(word string) (members []string, _ error) {
	from, to, _ := strings.Cut(word, "-")
	first, errFirst := strconv.ParseUint(from, 10, 63)
	last, errLast := strconv.ParseUint(to, 10, 63)
	switch {
	case errFirst != nil || errLast != nil:
		return []string{word}, nil
	case last < first:
		return nil, fmt.Errorf("the range %s runs backwards", word)
	}
	for n := first; n <= min(last, first+maxMembers); n++ {
		members = append(members, fmt.Sprintf("%0*d", len(from), n))
	}
	return members, nil
}

// poolVariable returns the variable in which a run gets its member of a pool. The name may
// come from a clone, so it must not reach a variable that dibs itself obeys.
func poolVariable(name string) (string, error) {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return "", errors.New("a pool's name may have only letters, digits and hyphens")
	}
	variable := "DIBS_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	switch variable {
	case "DIBS_AGENT", "DIBS_GUARD", "DIBS_HOOK_TIMEOUT", "DIBS_SESSION", "DIBS_MCP_TOKEN", "DIBS_WEB_TOKEN", runVariable:
		return "", fmt.Errorf("a pool cannot be called %s, since %s has another use", name, variable)
	}
	return variable, nil
}

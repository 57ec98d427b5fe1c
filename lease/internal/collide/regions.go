package collide

import (
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease/internal/git"
	"github.com/git-dibs/git-dibs/lease/internal/lines"
)

// A region is one place in a file at which git would put conflict markers.
type region struct {
	lines [2]lines.Range // in each side's own file
	text  [2]string
}

// regions reads the conflict markers in a merged file.
func (c *comparer) regions(m *git.Merge, found git.Conflict) []region {
	if !found.Sides[0].Exists() || !found.Sides[1].Exists() {
		return nil
	}
	merged, err := c.objects.Lookup(c.ctx, m.Tree, found.Path)
	text := c.text(merged)
	if err != nil || text == nil {
		return nil
	}
	regions, resolved := splitMarkers(text.Lines, m.Commits)
	// The merged file has the other side's clean changes too, which shift the lines.
	for i, version := range found.Sides {
		own, ranges := c.text(version), rangesOf(regions, i)
		if from := lines.New(strings.Join(resolved[i], "")); own != nil && from != nil {
			for n, r := range lines.Follow(ranges, from, own) {
				regions[n].lines[i] = r
			}
		}
	}
	return regions
}

// splitMarkers returns the regions in a merged file, and the file as it would be if each
// side won them all. A marker's label is that side's commit, so no text can pass for one.
func splitMarkers(merged []string, labels [2]string) (regions []region, resolved [2][]string) {
	const both = -1
	var r region
	divider, in := "", both
	for _, line := range merged {
		marker, label, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		switch {
		case in == both && strings.HasPrefix(label, labels[0]) && strings.Trim(marker, "<") == "":
			divider, in = strings.Repeat("=", len(marker)), 0
			r = region{lines: [2]lines.Range{{Start: len(resolved[0])}, {Start: len(resolved[1])}}}
		case in == 0 && marker == divider && label == "":
			in = 1
		case in == 1 && strings.HasPrefix(label, labels[1]) && strings.Trim(marker, ">") == "":
			r.lines[0].End, r.lines[1].End = len(resolved[0]), len(resolved[1])
			for i, span := range r.lines {
				r.text[i] = strings.Join(resolved[i][span.Start:span.End], "")
			}
			regions, in = append(regions, r), both
		case in == both:
			resolved[0], resolved[1] = append(resolved[0], line), append(resolved[1], line)
		default:
			resolved[in] = append(resolved[in], line)
		}
	}
	return regions, resolved
}

func rangesOf(regions []region, side int) (ranges []lines.Range) {
	for _, r := range regions {
		ranges = append(ranges, r.lines[side])
	}
	return ranges
}

// text returns nil unless a version can be read as text. Absence is empty.
func (c *comparer) text(version git.Version) *lines.Text {
	if !version.Exists() {
		return lines.New("")
	}
	if content, ok := c.objects.Blob(c.ctx, version.ID); ok {
		return lines.New(content)
	}
	return nil
}

// show returns both sides of each region, between markers that have the sides' names.
func show(regions []region, names [2]string) string {
	var out strings.Builder
	for _, r := range regions {
		fmt.Fprintf(&out, "<<<<<<< %s, line %d\n%s=======\n%s>>>>>>> %s, line %d\n",
			names[0], r.lines[0].Start+1, r.text[0], r.text[1], names[1], r.lines[1].Start+1)
	}
	return out.String()
}

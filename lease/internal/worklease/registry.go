package worklease

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

const (
	maxLine  = 16 << 20 // as much as all leases together may take
	maxSkips = 100
)

var (
	errLongLine  = errors.New("it is over the limit of 16 MiB for a line")
	errNotObject = errors.New("it is not a JSON object")
)

// A Registry is what a registry file says.
type Registry struct {
	Claims      []Claim  // in the file's order, each with its earliest release
	Skipped     []string // the first 100 lines that were left out, and why
	MoreSkipped int      // how many were left out after those
}

// ReadRegistry reads a registry of up to 256 MiB. Damaged lines are skipped, but a file that has
// only those is an error: it is likelier the wrong file than an idle fleet. Pass a file unwrapped,
// so that one over the limit is refused without being read.
func ReadRegistry(r io.Reader) (Registry, error) {
	text, err := openText(r)
	if err != nil {
		return Registry{}, err
	}
	b := builder{seen: map[string]bool{}, releases: map[string]releaseRecord{}}
	var line []byte
	for number := 1; err == nil; number++ {
		if line, err = readLine(text, line[:0]); err != nil && !errors.Is(err, io.EOF) {
			return Registry{}, err
		}
		if cause := b.add(line); cause != nil && len(b.Skipped) == maxSkips {
			b.MoreSkipped++
		} else if cause != nil {
			b.Skipped = append(b.Skipped, fmt.Sprintf("line %d: %v", number, plainError(cause)))
		}
	}
	if len(b.seen)+len(b.releases) == 0 && len(b.Skipped) > 0 {
		return Registry{}, fmt.Errorf("not a worklease registry, as no line is a valid record: %s", b.Skipped[0])
	}
	for i := range b.Claims {
		c := &b.Claims[i]
		c.ReleasedBy, c.ReleasedAt = b.releases[c.ID].Agent, time.Time(b.releases[c.ID].At)
	}
	return b.Registry, nil
}

// readLine appends the next line, keeping only enough of an overlong one to show that it is.
func readLine(r *bufio.Reader, line []byte) ([]byte, error) {
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// A builder keeps releases aside until the end, since merged files can have one before its claim.
type builder struct {
	Registry
	seen     map[string]bool          // ids of claims
	releases map[string]releaseRecord // by their claim's id
}

func (b *builder) add(line []byte) error {
	if len(line) > maxLine {
		return errLongLine
	}
	if line = bytes.TrimSpace(line); len(line) == 0 {
		return nil
	}
	if line[0] != '{' {
		return errNotObject
	}
	var o object
	if err := json.Unmarshal(line, &o); err != nil {
		return fmt.Errorf("it is not valid JSON: %w", err)
	}
	id, _ := o["id"].(string)
	switch {
	case id == "":
		return errors.New("it has no id")
	case !o.hasID(id):
		return errors.New("its id does not match its content")
	case o["type"] == "release":
		return b.addRelease(line)
	}
	return b.addClaim(line)
}

func (b *builder) addClaim(line []byte) error {
	var r claimRecord
	if err := json.Unmarshal(line, &r); err != nil {
		return err
	}
	if r.Agent == "" || len(r.Globs) == 0 || r.Created.IsZero() || r.Expires.IsZero() {
		return errors.New("a claim needs agent, globs, created and expires")
	}
	if !b.seen[r.ID] {
		b.seen[r.ID] = true
		b.Claims = append(b.Claims, Claim{
			ID: r.ID, Agent: r.Agent, Globs: r.Globs, Intent: r.Intent, TTLSeconds: int64(r.TTLSeconds),
			Created: time.Time(r.Created), Expires: time.Time(r.Expires),
		})
	}
	return nil
}

func (b *builder) addRelease(line []byte) error {
	var r releaseRecord
	if err := json.Unmarshal(line, &r); err != nil {
		return err
	}
	if r.ClaimID == "" || r.At.IsZero() {
		return errors.New("a release needs claim_id and at")
	}
	if earlier, ok := b.releases[r.ClaimID]; !ok || time.Time(r.At).Before(time.Time(earlier.At)) {
		b.releases[r.ClaimID] = r
	}
	return nil
}

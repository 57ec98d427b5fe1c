package memo

import (
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"
	"time"
)

// Answer returns the answer to a question that can only ever have one, such as
// the merge base of two commits. It calls find unless the answer is cached.
func (f Folder) Answer(question []string, find func() (string, error)) (string, error) {
	file := f.File(answers, question...)
	// Without the checksum, a file that is still being written, or that a crash
	// cut short, would read as a shorter answer.
	if sum, answer, ok := strings.Cut(file.Read(), "\n"); ok && sum == checksum(answer) {
		return answer, nil
	}
	answer, err := find()
	if err != nil {
		return "", err
	}
	file.Write(checksum(answer) + "\n" + answer)
	// Most answers are of no use after the next commit. One write in 256 clears them out.
	if strings.HasPrefix(filepath.Base(string(file)), "00") {
		f.RemoveIf(answers, func(old File) bool { return time.Since(old.Time()) > time.Hour })
	}
	return answer, nil
}

func checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }

//go:build !unix

package checkout

import "os"

func lstat(name string) (size, modified, changed int64, _ error) {
	info, err := os.Lstat(name)
	if err != nil {
		return 0, 0, 0, err
	}
	return info.Size(), info.ModTime().UnixNano(), info.ModTime().UnixNano(), nil
}

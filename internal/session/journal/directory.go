package journal

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

// syncDirectory writes a directory's entries to disk. Windows, some file systems and a
// directory that may not be read do not allow that, and a journal must work there too.
func syncDirectory(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err == nil {
		err = errors.Join(dir.Sync(), dir.Close())
	}
	if errors.Is(err, os.ErrPermission) || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}

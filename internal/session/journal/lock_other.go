//go:build (!unix && !windows) || aix

package journal

import (
	"os"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// lock fails: without a lock, two runs would overwrite each other's answers.
func lock(*os.File) error { return fault.Unsupported("this platform cannot lock a file") }

//go:build !purego

package gf

import "testing"

// The other tests check the assembly against the same references.
func TestPortableKernels(t *testing.T) {
	defer func(was bool) { useAVX2 = was }(useAVX2)
	useAVX2 = false
	t.Run("products", TestProducts)
	t.Run("overflow", TestLongSumDoesNotOverflow)
	t.Run("basis", TestBasis)
	t.Run("compact", TestCompactKeepsTheSpan)
}

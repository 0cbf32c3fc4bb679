package querylearn_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
)

func TestBitsMatchAStringOfDigits(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		n, density := 8*rng.IntN(60), rng.Float64()*rng.Float64()*rng.Float64()
		digits, bytes, words := []byte(strings.Repeat("0", n)), make([]byte, n/8), make([]uint64, n/64+1)
		var ones []int
		for i := range n {
			if rng.Float64() < density {
				digits[i], ones = '1', append(ones, i)
				bytes[i/8] |= 1 << (i % 8)
				words[i/64] |= 1 << (i % 64)
			}
		}
		x := ql.NewBits(n, append(slices.Clone(ones), ones...)...)
		parsed, err := ql.ParseBits(string(digits))
		if err != nil || parsed != x || ql.BitsFromBytes(bytes) != x || n <= 64 && ql.BitsFromUint64(n, words[0]|^uint64(0)<<n) != x {
			t.Fatalf("the constructors disagree on %s", digits)
		}
		if x.String() != string(digits) || !slices.Equal(slices.Collect(x.Ones()), ones) || !slices.Equal(x.AppendBytes(nil), bytes) {
			t.Fatalf("%s reads back as %v", digits, x)
		}
		for i := range n {
			if x.At(i) != (digits[i] == '1') || x.Uint64(i/64) != words[i/64] {
				t.Fatalf("variable %d of %s is wrong", i, digits)
			}
		}
	}
}

func TestBitsAreJSONKeys(t *testing.T) {
	var got map[ql.Bits]bool
	data, err := json.Marshal(map[ql.Bits]bool{ql.NewBits(3, 2): true})
	if err = errors.Join(err, json.Unmarshal(data, &got)); err != nil || string(data) != `{"001":true}` || !got[ql.NewBits(3, 2)] {
		t.Errorf("got %s, %v, %v", data, got, err)
	}
	if _, err := ql.ParseBits("01x"); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("a bad digit gave %v", err)
	}
}

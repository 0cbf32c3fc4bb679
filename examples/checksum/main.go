// Checksum names a CRC from its values. Then it recovers a check-digit rule and
// another CRC from validators that only say whether they accept an input.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	ql "github.com/querylearn/querylearn"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer) error {
	if err := nameCRC(ctx, w, sensorChecksum); err != nil {
		return err
	}
	if err := recoverCheckDigit(ctx, w, 10, validNumber); err != nil {
		return err
	}
	captured := []byte("123456789\x29\xb1")
	return recoverCRC(ctx, w, 16, captured, validFrame)
}

// wellKnown has the names of a few CRCs, by their parameters.
var wellKnown = map[string]string{
	"width=16 poly=0x8005 init=0x0000 refin=true refout=true xorout=0x0000":   "CRC-16/ARC",
	"width=16 poly=0x8005 init=0xffff refin=true refout=true xorout=0x0000":   "CRC-16/MODBUS",
	"width=16 poly=0x1021 init=0x0000 refin=true refout=true xorout=0x0000":   "CRC-16/KERMIT",
	"width=16 poly=0x1021 init=0x0000 refin=false refout=false xorout=0x0000": "CRC-16/XMODEM",
	"width=16 poly=0x1021 init=0xffff refin=false refout=false xorout=0x0000": "CRC-16/IBM-3740",
}

// nameCRC learns a checksum of 8 bytes whose value can be seen, in few enough calls
// for a slow device.
func nameCRC(ctx context.Context, w io.Writer, checksum func(message []byte) uint16) error {
	learner := ql.NewDeviceLearner([]ql.Port{{Name: "message", Bits: 64}}, []ql.Port{{Name: "sum", Bits: 16}})
	learner.Effort = -1
	res, err := learner.Learn(ctx, ql.Func(func(x ql.Bits) ql.Bits {
		return ql.BitsFromUint64(16, uint64(checksum(x.AppendBytes(nil))))
	}))
	if err != nil {
		return err
	}
	code, err := res.Model.Formula(ctx, "sum")
	if err != nil {
		return err
	}
	name := "none that this program knows"
	for parameters, known := range wellKnown {
		if strings.Contains(code, parameters) {
			name = known
		}
	}
	_, err = fmt.Fprintf(w, "the checksum is %s (%s, %d queries):\n%s\n", name, res.Guarantee, res.Stats.Queries, code)
	return err
}

// recoverCheckDigit learns a rule of the form "a weighted sum of the digits has a
// certain remainder". Each digit is four variables, so the validator also sees
// the values 10 to 15.
func recoverCheckDigit(ctx context.Context, w io.Writer, length int, valid func(digits []int) bool) error {
	oracle := ql.Func(func(x ql.Bits) bool {
		digits := make([]int, length)
		for v := range x.Ones() {
			digits[v/4] |= 1 << (v % 4)
		}
		return valid(digits)
	})
	for _, modulus := range []int{7, 9, 10, 11, 37, 97} {
		res, err := ql.NewAbelianLearner(4*length, ql.Cyclic(modulus)).Learn(ctx, oracle)
		if errors.Is(err, ql.ErrPromise) {
			fmt.Fprintf(w, "not a sum modulo %d (%d queries)\n", modulus, res.Stats.Queries)
			continue
		}
		if err != nil {
			return err
		}
		rule, err := digitRule(res.Model, modulus)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(w, "%s (%s, %d queries)\n", rule, res.Guarantee, res.Stats.Queries)
		return err
	}
	return errors.New("no modulus fits")
}

// digitRule prints a learned rule. Any multiple of the weights would do as well,
// so it picks the one that gives the last digit the weight 1.
func digitRule(p ql.Program, modulus int) (string, error) {
	weights := make([]int, p.Vars())
	for _, in := range p.Instructions() {
		weights[in.Var] = in.One
	}
	scale := 1
	for scale*weights[len(weights)-4]%modulus != 1 {
		if scale++; scale == modulus {
			return "", fmt.Errorf("the last digit is not a check digit: %v", p)
		}
	}
	var digitWeights, remainders []int
	for v, weight := range weights {
		if v%4 == 0 {
			digitWeights = append(digitWeights, scale*weight%modulus)
		} else if weight != 2*weights[v-1]%modulus {
			return "", fmt.Errorf("the rule does not read digit %d as a number: %v", v/4, p)
		}
	}
	for _, sum := range p.Accepting() {
		remainders = append(remainders, scale*sum%modulus)
	}
	return fmt.Sprintf("digits weighted by %v must sum to one of %v modulo %d", digitWeights, remainders, modulus), nil
}

// recoverCRC learns the polynomial of a CRC that ends a frame, highest bit first.
// A CRC adds bit vectors, and accepts so few frames that a captured one helps.
func recoverCRC(ctx context.Context, w io.Writer, width int, captured []byte, valid func(frame []byte) bool) error {
	vectors := ql.Cyclic(1)
	for range width {
		var err error
		if vectors, err = ql.Product(vectors, ql.Cyclic(2)); err != nil {
			return err
		}
	}
	learner := ql.NewAbelianLearner(8*len(captured), vectors)
	learner.Hints = []ql.Bits{ql.BitsFromBytes(captured)}
	res, err := learner.Learn(ctx, ql.Func(func(x ql.Bits) bool { return valid(x.AppendBytes(nil)) }))
	if err != nil {
		return err
	}

	// The polynomial is the change to the last bits that keeps a frame valid.
	// Finding it asks the model, not the validator.
	for poly := 1 << width; poly < 2<<width; poly++ {
		frame := append([]byte(nil), captured...)
		for i := range width/8 + 1 {
			frame[len(frame)-1-i] ^= byte(poly >> (8 * i))
		}
		if res.Model.Eval(ql.BitsFromBytes(frame)) {
			_, err = fmt.Fprintf(w, "frames end in a CRC-%d with polynomial %#x (%s, %d queries)\n",
				width, poly&^(1<<width), res.Guarantee, res.Stats.Queries)
			return err
		}
	}
	return fmt.Errorf("the rule is not such a CRC: %v", res.Model)
}

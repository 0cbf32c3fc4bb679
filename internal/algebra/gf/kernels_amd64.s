//go:build !purego

#include "textflag.h"

#define LOAD(offset, Y) VMOVDQU offset(DI)(AX*8), Y
#define XOR(offset, Y) VPXOR offset(DX)(AX*8), Y, Y
#define STORE(offset, Y) VMOVDQU Y, offset(DI)(AX*8)

#define HALF(op) op(0, X0)
#define EACH1(op) op(0, Y0)
#define EACH2(op) EACH1(op); op(32, Y1)
#define EACH3(op) EACH2(op); op(64, Y2)
#define EACH4(op) EACH3(op); op(96, Y3)
#define EACH5(op) EACH4(op); op(128, Y4)
#define EACH6(op) EACH5(op); op(160, Y5)
#define EACH7(op) EACH6(op); op(192, Y6)
#define EACH8(op) EACH7(op); op(224, Y7)

// NEXT points DX at the row of the lowest one of BX.
#define NEXT TZCNTQ BX, DX; MOVQ (SI)(DX*8), DX

// STRIPS adds every row to strips of the given number of words, held in
// registers, for as long as v has that many left.
#define STRIPS(words, each, strip, row, done) \
strip: \
	LEAQ words(AX), R9; \
	CMPQ R9, CX; \
	JGT  done; \
	each(LOAD); \
	MOVQ R8, BX; \
row: \
	NEXT; \
	each(XOR); \
	BLSRQ BX, BX; \
	JNE  row; \
	each(STORE); \
	MOVQ R9, AX; \
	JMP  strip; \
done:

// func xorRowsAVX2(v []uint64, rows *[64]*uint64, mask uint64, from int)
TEXT ·xorRowsAVX2(SB), NOSPLIT, $0-48
	MOVQ v_base+0(FP), DI
	MOVQ v_len+8(FP), CX
	MOVQ rows+24(FP), SI
	MOVQ mask+32(FP), R8
	MOVQ from+40(FP), AX
	STRIPS(32, EACH8, strip32, row32, done32)
	STRIPS(28, EACH7, strip28, row28, done28)
	STRIPS(24, EACH6, strip24, row24, done24)
	STRIPS(20, EACH5, strip20, row20, done20)
	STRIPS(16, EACH4, strip16, row16, done16)
	STRIPS(12, EACH3, strip12, row12, done12)
	STRIPS(8, EACH2, strip8, row8, done8)
	STRIPS(4, EACH1, strip4, row4, done4)
	STRIPS(2, HALF, strip2, row2, done2)
	VZEROUPPER
	CMPQ AX, CX
	JGE  done
	MOVQ (DI)(AX*8), R9
	MOVQ R8, BX

row1:
	NEXT
	XORQ  (DX)(AX*8), R9
	BLSRQ BX, BX
	JNE   row1
	MOVQ  R9, (DI)(AX*8)

done:
	RET

// BATCH spreads the rows at AX over eight general registers, and the factors at
// CX over eight vector registers.
#define BATCH(F0, F1, F2, F3, F4, F5, F6, F7) \
	MOVQ 0(AX), BX; VPBROADCASTD 0(CX), F0; \
	MOVQ 8(AX), DX; VPBROADCASTD 4(CX), F1; \
	MOVQ 16(AX), SI; VPBROADCASTD 8(CX), F2; \
	MOVQ 24(AX), R8; VPBROADCASTD 12(CX), F3; \
	MOVQ 32(AX), R9; VPBROADCASTD 16(CX), F4; \
	MOVQ 40(AX), R10; VPBROADCASTD 20(CX), F5; \
	MOVQ 48(AX), R11; VPBROADCASTD 24(CX), F6; \
	MOVQ 56(AX), R12; VPBROADCASTD 28(CX), F7

// PAIR adds the scaled entries of word AX of two rows to S, using A and B.
#define PAIR(widen, mul, add, row0, factor0, row1, factor1, A, B, S) \
	widen (row0)(AX*8), A; \
	widen (row1)(AX*8), B; \
	mul   factor0, A, A; \
	mul   factor1, B, B; \
	add   A, B, B; \
	add   B, S, S

// WORDS adds the batch to the sum at DI, whose entries take 32 bytes a word.
#define WORDS(widen, mul, add) \
	MOVQ AX, R13; \
	SHLQ $5, R13; \
	ADDQ R13, DI; \
word: \
	VMOVDQU (DI), Y0; \
	PAIR(widen, mul, add, BX, Y4, DX, Y5, Y1, Y2, Y0); \
	PAIR(widen, mul, add, SI, Y6, R8, Y7, Y1, Y2, Y0); \
	PAIR(widen, mul, add, R9, Y8, R10, Y9, Y1, Y2, Y0); \
	PAIR(widen, mul, add, R11, Y10, R12, Y11, Y1, Y2, Y0); \
	VMOVDQU Y0, (DI); \
	ADDQ $32, DI; \
	INCQ AX; \
	CMPQ AX, CX; \
	JLT  word

// func addBatch8AVX2(wide *uint64, rows *[8]*uint64, factors *[8]uint32, from, to int)
TEXT ·addBatch8AVX2(SB), NOSPLIT, $0-40
	MOVQ wide+0(FP), DI
	MOVQ rows+8(FP), AX
	MOVQ factors+16(FP), CX
	BATCH(Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11)
	MOVQ from+24(FP), AX
	MOVQ to+32(FP), CX
	WORDS(VPMOVZXBD, VPMADDWD, VPADDD)
	VZEROUPPER
	RET

// func addBatch16AVX2(wide *uint64, rows *[8]*uint64, factors *[8]uint32, from, to int)
TEXT ·addBatch16AVX2(SB), NOSPLIT, $0-40
	MOVQ wide+0(FP), DI
	MOVQ rows+8(FP), AX
	MOVQ factors+16(FP), CX
	BATCH(Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11)
	MOVQ from+24(FP), AX
	MOVQ to+32(FP), CX
	WORDS(VPMOVZXWQ, VPMULUDQ, VPADDQ)
	VZEROUPPER
	RET

// CARRIED is PAIR for entries of 32 bits. It then subtracts the carry, in C,
// wherever S has passed 2^63.
#define CARRIED(row0, factor0, row1, factor1, A, B, S, C) \
	PAIR(VPMOVZXDQ, VPMULUDQ, VPADDQ, row0, factor0, row1, factor1, A, B, S); \
	VPSUBQ    C, S, A; \
	VBLENDVPD S, A, S, S

// func addBatch32AVX2(wide *uint64, rows *[8]*uint64, factors *[8]uint32, from, to int, carry uint64)
TEXT ·addBatch32AVX2(SB), NOSPLIT, $0-48
	MOVQ wide+0(FP), DI
	MOVQ rows+8(FP), AX
	MOVQ factors+16(FP), CX
	BATCH(Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11)
	MOVQ carry+40(FP), AX
	VMOVQ AX, X3
	VPBROADCASTQ X3, Y3
	MOVQ from+24(FP), AX
	MOVQ to+32(FP), CX
	MOVQ AX, R13
	SHLQ $4, R13
	ADDQ R13, DI
	DECQ CX

twoWords:
	CMPQ    AX, CX
	JGE     lastWord
	VMOVDQU (DI), Y0
	CARRIED(BX, Y4, DX, Y5, Y1, Y2, Y0, Y3)
	CARRIED(SI, Y6, R8, Y7, Y1, Y2, Y0, Y3)
	CARRIED(R9, Y8, R10, Y9, Y1, Y2, Y0, Y3)
	CARRIED(R11, Y10, R12, Y11, Y1, Y2, Y0, Y3)
	VMOVDQU Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $2, AX
	JMP     twoWords

lastWord:
	JGT     done
	VMOVDQU (DI), X0
	CARRIED(BX, X4, DX, X5, X1, X2, X0, X3)
	CARRIED(SI, X6, R8, X7, X1, X2, X0, X3)
	CARRIED(R9, X8, R10, X9, X1, X2, X0, X3)
	CARRIED(R11, X10, R12, X11, X1, X2, X0, X3)
	VMOVDQU X0, (DI)

done:
	VZEROUPPER
	RET

// DOT multiplies groups of step bytes, each into four products of 64 bits, and
// keeps two sums: of the products, which wraps around, and of their high halves.
#define DOT(widen, mul, step) \
	VPXOR Y0, Y0, Y0; \
	VPXOR Y1, Y1, Y1; \
group: \
	widen    (SI), Y2; \
	widen    (DI), Y3; \
	mul      Y2, Y3, Y2; \
	VPSRLQ   $32, Y2, Y3; \
	VPADDQ   Y2, Y0, Y0; \
	VPADDQ   Y3, Y1, Y1; \
	ADDQ     $step, SI; \
	ADDQ     $step, DI; \
	DECQ     CX; \
	JNE      group; \
	VPUNPCKLQDQ  Y1, Y0, Y2; \
	VPUNPCKHQDQ  Y1, Y0, Y3; \
	VPADDQ       Y2, Y3, Y0; \
	VEXTRACTI128 $1, Y0, X1; \
	VPADDQ       X1, X0, X0; \
	VMOVQ        X0, AX; \
	VPEXTRQ      $1, X0, BX; \
	VZEROUPPER

// func dot8AVX2(v, w *uint64, groups int) (wrapped, high uint64)
TEXT ·dot8AVX2(SB), NOSPLIT, $0-40
	MOVQ v+0(FP), SI
	MOVQ w+8(FP), DI
	MOVQ groups+16(FP), CX
	DOT(VPMOVZXBW, VPMADDWD, 16)
	MOVQ AX, wrapped+24(FP)
	MOVQ BX, high+32(FP)
	RET

// func dot16AVX2(v, w *uint64, groups int) (wrapped, high uint64)
TEXT ·dot16AVX2(SB), NOSPLIT, $0-40
	MOVQ v+0(FP), SI
	MOVQ w+8(FP), DI
	MOVQ groups+16(FP), CX
	DOT(VPMOVZXWQ, VPMULUDQ, 8)
	MOVQ AX, wrapped+24(FP)
	MOVQ BX, high+32(FP)
	RET

// func dot32AVX2(v, w *uint64, groups int) (wrapped, high uint64)
TEXT ·dot32AVX2(SB), NOSPLIT, $0-40
	MOVQ v+0(FP), SI
	MOVQ w+8(FP), DI
	MOVQ groups+16(FP), CX
	DOT(VPMOVZXDQ, VPMULUDQ, 16)
	MOVQ AX, wrapped+24(FP)
	MOVQ BX, high+32(FP)
	RET

// func dot1AVX2(v, w *uint64, groups int) uint64
TEXT ·dot1AVX2(SB), NOSPLIT, $0-32
	MOVQ  v+0(FP), SI
	MOVQ  w+8(FP), DI
	MOVQ  groups+16(FP), CX
	VPXOR Y0, Y0, Y0

group:
	VMOVDQU (SI), Y1
	VPAND   (DI), Y1, Y1
	VPXOR   Y1, Y0, Y0
	ADDQ    $32, SI
	ADDQ    $32, DI
	DECQ    CX
	JNE     group
	VEXTRACTI128 $1, Y0, X1
	VPXOR   X1, X0, X0
	VMOVQ   X0, AX
	VPEXTRQ $1, X0, BX
	XORQ    BX, AX
	MOVQ    AX, ret+24(FP)
	VZEROUPPER
	RET

// func xorAVX2(v, w *uint64, groups int)
TEXT ·xorAVX2(SB), NOSPLIT, $0-24
	MOVQ v+0(FP), DI
	MOVQ w+8(FP), SI
	MOVQ groups+16(FP), CX

group:
	VMOVDQU (SI), Y0
	VPXOR   (DI), Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	DECQ    CX
	JNE     group
	VZEROUPPER
	RET

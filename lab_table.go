package querylearn

// This file reads and writes tables of experiments as CSV.

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/network"
)

const (
	maxTableBytes = 64 << 20
	maxTitleRows  = 20
)

// labelColumns are the headings of the columns that a table may keep for its own use.
var labelColumns = []string{"well", "plate", "note", "notes"}

// fixedCells are the cells of a gene fixed to 0 and to 1.
var fixedCells = [2]string{"KO", "OE"}

// ReadTable reads experiments from CSV, one to a row. The heading of each column is a
// gene, or "well", "plate" or "note" for a column to ignore. A cell is
//
//	0 or 1       the level that was read, or that a condition was set to
//	KO or OE     the gene was fixed to 0, or to 1
//	empty or NA  the gene oscillated or was not measured
//
// Every condition needs a column with no empty cell. Commas, semicolons or tabs may
// separate the cells. Errors name the row and column. More than 64 MiB, or more than
// [Lab.Fit] takes, gives [ErrLimit].
func (l Lab) ReadTable(r io.Reader) ([]Observation, error) {
	lab, err := l.internal()
	if err != nil {
		return nil, err
	}
	t, err := openTable(r)
	if err != nil {
		return nil, err
	}
	genes, err := t.columnGenes(lab)
	if err != nil {
		return nil, err
	}
	var done []Observation
	for {
		cells, err := t.next()
		if err == io.EOF {
			return done, nil
		} else if err != nil {
			return nil, err
		}
		if slices.Equal(cells, t.headings) { // plates pasted one below another
			continue
		}
		o, err := t.observation(cells, genes, lab)
		err = cmp.Or(err, network.CheckSize(len(l.Genes), len(done)+1))
		if err != nil {
			return nil, err
		}
		done = append(done, o)
	}
}

// TableGenes returns the genes that head the columns of a table, for [Lab.Genes].
func TableGenes(r io.Reader) ([]string, error) {
	t, err := openTable(r)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(t.headings, isLabel), nil
}

func isLabel(heading string) bool {
	return heading == "" || slices.Contains(labelColumns, strings.ToLower(heading))
}

// A tableReader reads the rows below a table's headings.
type tableReader struct {
	csv      *csv.Reader
	headings []string
	row      int // the line on which the last row began
}

func newTableReader(text []byte, separator rune) *tableReader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return &tableReader{csv: r}
}

// openTable finds the headings. The separator is that which gives some early row the most
// names, and the headings are the first row with over half as many.
func openTable(r io.Reader) (*tableReader, error) {
	if r == nil {
		return nil, fault.Invalid("the reader is nil")
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, textunicode.BOMOverride(transform.Nop)), maxTableBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxTableBytes {
		return nil, fault.Limit("a table may have at most %d bytes", maxTableBytes)
	}
	if !bytes.ContainsRune(text, '\n') { // Excel's "CSV (Macintosh)"
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	separator, most := ',', 0
	for _, candidate := range ",;\t" {
		t := newTableReader(text, candidate)
		for range maxTitleRows {
			if cells, _ := t.next(); countNames(cells) > most {
				separator, most = candidate, countNames(cells)
			}
		}
	}
	t := newTableReader(text, separator)
	for 2*countNames(t.headings) <= most {
		t.headings, err = t.next()
		if err == io.EOF {
			return nil, fault.Invalid("the table has no row of gene names")
		} else if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// countNames counts the cells that could be headings: words other than readings, and
// whole numbers such as Entrez IDs. One number alone is that of a plate or a well.
func countNames(cells []string) int {
	words, numbers := 0, 0
	for _, cell := range cells {
		_, _, reading := parseCell(cell)
		switch {
		case reading:
		case strings.ContainsFunc(cell, unicode.IsLetter):
			words++
		case strings.TrimLeft(cell, "0123456789") == "":
			numbers++
		}
	}
	if numbers == 1 {
		return words
	}
	return words + numbers
}

// next returns the next row that has any text, without the empty cells at its end.
func (t *tableReader) next() ([]string, error) {
	for {
		cells, err := t.csv.Read()
		if _, malformed := errors.AsType[*csv.ParseError](err); malformed {
			return nil, fault.Invalid("%w", err)
		} else if err != nil {
			return nil, err
		}
		t.row, _ = t.csv.FieldPos(0)
		used := 0
		for i, cell := range cells {
			// A leading apostrophe is how a spreadsheet marks text.
			cells[i] = strings.TrimPrefix(strings.TrimSpace(cell), "'")
			if cells[i] != "" {
				used = i + 1
			}
		}
		if used > 0 {
			return cells[:used], nil
		}
	}
}

// invalid returns an error about a cell of the last row.
func (t *tableReader) invalid(column int, format string, args ...any) error {
	heading := ""
	if column < len(t.headings) && t.headings[column] != "" {
		heading = " (" + strconv.Quote(t.headings[column][:min(len(t.headings[column]), 80)]) + ")"
	}
	return fault.Invalid("row %d, column %d%s: "+format, append([]any{t.row, column + 1, heading}, args...)...)
}

// columnGenes returns the gene of each column, or -1 for a label.
func (t *tableReader) columnGenes(lab *network.Lab) ([]int, error) {
	genes := make([]int, len(t.headings))
	for column, heading := range t.headings {
		gene := slices.IndexFunc(lab.Genes, func(name string) bool { return strings.TrimSpace(name) == heading })
		switch {
		case gene < 0 && !isLabel(heading):
			return nil, t.invalid(column, "the lab has no such gene, and only columns named well, plate or note are ignored")
		case gene >= 0 && slices.Contains(genes[:column], gene):
			return nil, t.invalid(column, "the gene already has a column")
		}
		genes[column] = gene
	}
	for gene, condition := range lab.Condition {
		if condition && !slices.Contains(genes, gene) {
			return nil, fault.Invalid("row %d: the condition %.80q has no column", t.row, lab.Genes[gene])
		}
	}
	return genes, nil
}

func (t *tableReader) observation(cells []string, genes []int, lab *network.Lab) (Observation, error) {
	fixed, read := map[int]int{}, map[int]int{}
	for column := range max(len(cells), len(genes)) {
		cell := ""
		if column < len(cells) {
			cell = cells[column]
		}
		// R and pandas number the rows in a first column with no heading.
		if column >= len(genes) || column > 0 && t.headings[column] == "" {
			if cell != "" {
				return Observation{}, t.invalid(column, "%.40q is in a column with no heading", cell)
			}
			continue
		}
		gene := genes[column]
		if gene < 0 {
			continue
		}
		level, held, ok := parseCell(cell)
		switch {
		case !ok:
			return Observation{}, t.invalid(column, "%.40q is not 0, 1, KO, OE, NA or empty", cell)
		case cell == "" && lab.Condition[gene]:
			return Observation{}, t.invalid(column, "a condition must be 0 or 1, or NA if it is not known")
		case level < 0:
		case held || lab.Condition[gene]:
			fixed[gene], read[gene] = level, level
		default:
			read[gene] = level
		}
	}
	return Observation{NewExperiment(fixed), NewReadout(read)}, nil
}

// parseCell gives the level -1 for no reading.
func parseCell(cell string) (level int, fixed, ok bool) {
	switch cell = strings.ToUpper(cell); cell {
	case "", "NA", "N/A", "#N/A", "NAN", "NULL", "?":
		return -1, false, true
	case fixedCells[0], fixedCells[1]:
		return slices.Index(fixedCells[:], cell), true, true
	case "OFF", "FALSE":
		return 0, false, true
	case "ON", "TRUE":
		return 1, false, true
	}
	number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return int(number), false, err == nil && (number == 0 || number == 1)
}

// WriteTable writes observations as the CSV that [Lab.ReadTable] reads. Observations
// with nothing Read make a plate to be filled in.
func (l Lab) WriteTable(w io.Writer, done []Observation) error {
	lab, err := l.internal()
	err = cmp.Or(err, l.checkObservations(done))
	if err != nil {
		return err
	}
	out := csv.NewWriter(w)
	cells := []string{"well"}
	for _, name := range l.Genes {
		if strings.ContainsAny(name[:1], "=+-@'") { // or a spreadsheet would run it as a formula
			name = "'" + name
		}
		cells = append(cells, name)
	}
	if slices.Contains(l.Genes, "well") {
		cells[0] = ""
	}
	out.Write(cells)
	for i, o := range done {
		cells = append(cells[:0], strconv.Itoa(i+1))
		for gene, condition := range lab.Condition {
			cells = append(cells, formatCell(o, gene, condition))
		}
		out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

func formatCell(o Observation, gene int, condition bool) string {
	level, known := o.Fixed.At(gene)
	if known && !condition {
		return fixedCells[level]
	}
	if !known {
		level, known = o.Read.At(gene)
	}
	switch {
	case known:
		return strconv.Itoa(level)
	case condition:
		return "NA"
	}
	return ""
}

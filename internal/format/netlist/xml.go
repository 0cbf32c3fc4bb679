package netlist

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// An element is a node of an XML document. Names are without their namespaces.
type element struct {
	name       string
	attributes []xml.Attr
	text       []byte // only of the elements that hold a name or a number
	children   []*element
	line       int32
}

// parseXML returns the document, without SBML's notes and drawings. It works
// from tokens because xml.Unmarshal keeps no lines and stops at a depth of 10,000.
func parseXML(b *builder, text string) *element {
	// Only identifiers matter, and they are ASCII in any encoding that is left
	// once the byte order mark has been obeyed.
	d := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(withNewlines(text), "\ufffd")))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	document := &element{line: 1}
	open := []*element{document} // nil for an element that is left out
	for count := 0; b.err == nil; {
		token, err := d.Token()
		line, _ := d.InputPos()
		b.line = int32(line)
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			b.fail("the XML is malformed: %.200s", syntax.Msg)
		} else if err == io.EOF {
			break
		} else if err != nil {
			b.fail("%.200s", err)
		}
		parent := open[len(open)-1]
		switch t := token.(type) {
		case xml.StartElement:
			var e *element
			if name := t.Name.Local; parent != nil && name != "notes" && name != "annotation" && name != "listOfLayouts" {
				e = &element{name: name, attributes: t.Attr, line: b.line}
				parent.children = append(parent.children, e)
				count++
			}
			open = append(open, e)
			if count > maxElements || len(open) > maxNesting {
				b.exceed("a file may have at most %d elements, nested at most %d deep", maxElements, maxNesting)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if parent != nil && (parent.name == "ci" || parent.name == "cn") {
				parent.text = append(parent.text, t...)
			}
		}
	}
	return document
}

// attribute returns "" if e has none of that name.
func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// within returns the contents of e's children that have the given name.
func (e *element) within(name string) (contents []*element) {
	for _, child := range e.children {
		if child.name == name {
			contents = append(contents, child.children...)
		}
	}
	return contents
}

func escapeXML(text string) string {
	var escaped strings.Builder
	xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}

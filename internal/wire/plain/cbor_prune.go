package plain

import "github.com/codemode/codemode/internal/wire/cboritem"

// PruneCBOR copies data without the members that have been removed from tree, which
// [ParseCBOR] made of it. Unlike writing the tree anew, that keeps bytes as bytes.
func PruneCBOR(data []byte, tree *Node) []byte {
	return appendPruned(make([]byte, 0, len(data)), &cboritem.Scanner{Data: data}, tree)
}

// appendPruned copies the next item, for which n stands. The data has been read once
// already, so reading it cannot fail.
func appendPruned(out []byte, s *cboritem.Scanner, n *Node) []byte {
	start := s.Pos
	if n.kind != Array && n.kind != Object {
		readItem(s)
		return append(out, s.Data[start:s.Pos]...)
	}
	h, _ := s.Next()
	out = cboritem.AppendHead(out, h.Major, uint64(len(n.children)))
	kept := n.children
	for count := uint64(0); s.More(h, count); count++ {
		if n.kind == Object {
			start = s.Pos
			if key := readItem(s); len(kept) == 0 || key.text != kept[0].Key {
				readItem(s)
				continue
			}
			out = append(out, s.Data[start:s.Pos]...)
		}
		out = appendPruned(out, s, &kept[0])
		kept = kept[1:]
	}
	return out
}

func readItem(s *cboritem.Scanner) Node {
	r := cborReader{newBuilder(nil, nil), *s}
	n, _ := r.value()
	s.Pos = r.Pos
	return n
}

// Checks a proof's anchor and inclusion proofs with Go's own libraries and none of Secondkey's code.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// The argument is the verifier key, and standard input is the proof.
func main() {
	var proof struct {
		Anchor  string
		Entries []struct {
			Entry     string
			Inclusion []string
		}
	}
	check(json.NewDecoder(os.Stdin).Decode(&proof))

	known := note.VerifierList(must(note.NewVerifier(os.Args[1])))
	lines := strings.Split(must(note.Open([]byte(proof.Anchor), known)).Text, "\n")
	size := must(strconv.ParseInt(lines[1], 10, 64))
	root := must(tlog.ParseHash(lines[2]))

	for _, each := range proof.Entries {
		var entry struct{ Seq int64 }
		check(json.Unmarshal([]byte(each.Entry), &entry))
		path := make(tlog.RecordProof, len(each.Inclusion))
		for step, sibling := range each.Inclusion {
			copy(path[step][:], must(hex.DecodeString(sibling)))
		}
		check(tlog.CheckRecord(path, size, root, entry.Seq, tlog.RecordHash([]byte(each.Entry))))
	}
	fmt.Printf("%d of %d\n", len(proof.Entries), size)
}

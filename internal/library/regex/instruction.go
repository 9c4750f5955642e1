package regex

type opcode uint8

// Registers 2n and 2n+1 hold the bounds of group n. Loops and lookarounds use those above.
const (
	opMatch opcode = iota

	opUnit    // the code unit x
	opLiteral // literals[x:y]
	opSet     // one character of set
	opSetBack // the same, leftwards

	opGreedyRun     // min to max characters of set; xFilter says what may follow
	opPossessiveRun // the same, where giving a character back cannot help
	opLazyRun

	opJump  // to x
	opSplit // to x, and on failure to y; each only if its filter allows

	opSave       // register = position, undone on backtracking
	opSaveFinal  // the same, where every match passes here and so overwrites it
	opClear      // unset the registers from x up to y
	opProgress   // fail if position = register
	opCountStart // register = 0
	opCountTest  // to x for a turn or to y to leave, as register, min, max and lazy say
	opCountTurn  // register++, and to x; a turn beyond min must have moved from register+1

	opInputStart
	opInputEnd
	opLineStart
	opLineEnd
	opWordBoundary
	opNotWordBoundary

	opLookStart  // register = stack height, register+1 = position
	opLookAccept // drop the choices made since opLookStart, and return to its position
	opLookReject // undo all since opLookStart, and fail

	opReference     // the text of group x, if it took part
	opReferenceBack // the same, leftwards
)

type instruction struct {
	op               opcode
	flags            Flags
	lazy             bool
	register         int32
	x, y             int32
	min, max         int32
	set              *charSet
	xFilter, yFilter filter
}

const instructionBytes = 80

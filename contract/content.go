package contract

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"flow/internal/text"
)

const maxFileSize = text.MaxDocument

// Hash is the hex SHA-256 of a spec or a contract. A byte order mark and CRLF
// line ends make no difference, so a checkout on another system is no change.
func Hash(content []byte) string {
	sum := sha256.Sum256(text.Normalize(content))
	return hex.EncodeToString(sum[:])
}

// decode returns a file as UTF-8 with LF line ends, or an *Error.
func decode(content []byte) ([]byte, error) {
	if len(content) > maxFileSize {
		return nil, refuse(Problem{Message: "the file is larger than 1 MiB; move bulky data to another file, or split the task"})
	}
	source, err := text.Decode(content)
	if encoding, ok := errors.AsType[*text.EncodingError](err); ok {
		return nil, refuse(problemAt(encoding.Line, "this is %s; save the file as UTF-8", encoding.Fault()))
	}
	return source, err
}

package snapshot

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"agentcrawler/internal/lib/hint"
	"agentcrawler/internal/lib/jsonlines"
)

// The limits on what a file may unpack to. Objects are counted because an empty one is two bytes of text and hundreds
// in memory.
const (
	maxUnpacked = 1 << 30
	maxLine     = 16 << 20
	maxItems    = 2_000_000
	maxObjects  = 10_000_000
	maxWindow   = 128 << 20 // that of zstd's highest level, for a file that was packed again

	batchSize = 128 << 10
)

var (
	errForeign  = hint.New("not a crawler snapshot", "make one with 'crawler collect --output FILE'")
	errUnpacked = hint.New("the snapshot has been unpacked", "pack it again with 'zstd FILE', and name the file that this writes")
	errShort    = hint.New("the snapshot is cut short", collectAgain)
)

const (
	collectAgain = "copy the file again, or collect again"
	splitUp      = "split the collection with 'crawler collect --org --shard I/N'"
)

func damaged(cause error) error {
	return hint.New("the snapshot is damaged: "+cause.Error(), collectAgain)
}

func tooLarge(format string, limit int) error {
	return hint.New("the snapshot is past the limit of "+fmt.Sprintf(format, limit), splitUp)
}

// Decode reads a snapshot file. It takes from seen, which may be nil, the facts that another snapshot has too.
func Decode(ctx context.Context, r io.Reader, seen *jsonlines.Seen) (*Snapshot, error) {
	packed := bufio.NewReaderSize(r, 64<<10)
	if start, _ := packed.Peek(128); !bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")) {
		if bytes.Contains(start, []byte(`"`+formatName+`"`)) {
			return nil, errUnpacked
		}
		return nil, errForeign
	}
	unpacked, err := zstd.NewReader(packed,
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow), zstd.WithDecoderLowmem(false))
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	in := &lineReader{from: bufio.NewReaderSize(unpacked, 64<<10)}
	head, err := in.header()
	if err != nil {
		return nil, err
	}
	facts := head.Snapshot.Header()
	if err := in.lists(ctx, head.Lists, facts.ListsSharing(seen)); err != nil {
		return nil, err
	}
	facts.Normalize()
	facts.ShareTags()
	return facts, nil
}

// ListsSharing is Lists for decoding with seen, which may be nil. Measurements are left out of that, since they change
// every night and are added to in place.
func (s *Snapshot) ListsSharing(seen *jsonlines.Seen) []jsonlines.List {
	lists := s.Lists()
	for i, list := range factLists {
		if !list.isMeasurement() {
			lists[i] = lists[i].Sharing(seen)
		}
	}
	return lists
}

// lineReader keeps what is unpacked within the limits.
type lineReader struct {
	from          *bufio.Reader
	size, objects int
}

// next appends one line to buffer.
func (in *lineReader) next(buffer []byte) ([]byte, error) {
	start := len(buffer)
	for {
		piece, err := in.from.ReadSlice('\n')
		buffer = append(buffer, piece...)
		in.size += len(piece)
		// A policy is JSON inside a string, where the quote after a brace is escaped.
		in.objects += bytes.Count(piece, []byte("{")) - bytes.Count(piece, []byte(`{\`))
		switch {
		case len(buffer)-start > maxLine:
			return buffer, tooLarge("%d MiB for one fact", maxLine>>20)
		case in.size > maxUnpacked:
			return buffer, tooLarge("%d MiB unpacked", maxUnpacked>>20)
		case in.objects > maxObjects:
			return buffer, tooLarge("%d JSON objects", maxObjects)
		case !errors.Is(err, bufio.ErrBufferFull):
			return buffer, streamError(err)
		}
	}
}

func streamError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errShort
	}
	return damaged(err)
}

func (in *lineReader) header() (header, error) {
	var head header
	line, err := in.next(nil)
	if len(line) > 0 && line[0] != '{' {
		return head, errForeign
	}
	if err != nil {
		return head, err
	}
	if json.Unmarshal(line, &head.identity) != nil || head.Format != formatName {
		return head, errForeign
	}
	if head.Version > formatVersion {
		message := fmt.Sprintf("the snapshot's format is version %d, and this crawler reads up to %d",
			head.Version, formatVersion)
		return head, hint.New(message, "upgrade crawler to the release that collected it")
	}
	if err := json.Unmarshal(line, &head); err != nil {
		return head, damaged(err)
	}
	return head, head.check()
}

func (h header) check() error {
	if h.Version < 1 || h.Snapshot == nil || !h.Snapshot.Shard.Valid() {
		return damaged(errors.New("its header is incomplete"))
	}
	total := 0
	for _, list := range h.Lists {
		if list.Items < 0 || list.Items > maxItems-total {
			return tooLarge("%d facts", maxItems)
		}
		total += list.Items
	}
	return nil
}

// lists reads on one goroutine and decodes on several.
func (in *lineReader) lists(ctx context.Context, sizes []listSize, lists []jsonlines.List) error {
	decoders, running := errgroup.WithContext(ctx)
	decoders.SetLimit(runtime.GOMAXPROCS(0))
	var err error
	for _, size := range sizes {
		i := slices.IndexFunc(lists, func(list jsonlines.List) bool { return list.Name() == size.Name })
		if i < 0 || lists[i].Len() > 0 {
			err = hint.New(fmt.Sprintf("the snapshot has an unknown or repeated list, %q", size.Name), "upgrade crawler")
		} else {
			err = in.list(running, decoders, lists[i], size.Items)
		}
		if err != nil {
			break
		}
	}
	if malformed := decoders.Wait(); malformed != nil {
		return damaged(malformed)
	}
	if err != nil {
		return err
	}
	return in.end()
}

func (in *lineReader) list(ctx context.Context, decoders *errgroup.Group, list jsonlines.List, items int) error {
	list.Extend(items)
	for next := 0; next < items && ctx.Err() == nil; {
		from, batch := next, make([]byte, 0, batchSize+batchSize/4)
		for ; next < items && len(batch) < batchSize; next++ {
			var err error
			if batch, err = in.next(batch); err != nil {
				return err
			}
		}
		to := next
		decoders.Go(func() error { return list.Decode(batch, from, to) })
	}
	return ctx.Err()
}

// end reads past the last item, which is when the stream's checksum is checked.
func (in *lineReader) end() error {
	_, err := in.from.ReadByte()
	switch {
	case err == nil:
		return damaged(errors.New("it goes on after its last fact"))
	case errors.Is(err, io.EOF):
		return nil
	}
	return streamError(err)
}

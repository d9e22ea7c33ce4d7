package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"agentcrawler/collectors"
	"agentcrawler/internal/lib/atomicfile"
	"agentcrawler/internal/lib/jsonlines"
	"agentcrawler/internal/model/config"
	"agentcrawler/internal/model/snapshot"
)

// writeSnapshot saves a snapshot, for its owner's eyes only. If it fails, what was at path is untouched.
func writeSnapshot(path string, facts *snapshot.Snapshot) error {
	return atomicfile.Write(path, 0o600, func(w io.Writer) error { return snapshot.Encode(w, facts) })
}

// readSnapshot loads a snapshot file. Its errors name the file.
func readSnapshot(ctx context.Context, path string, seen *jsonlines.Seen) (*snapshot.Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	facts, err := snapshot.Decode(ctx, file, seen)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return facts, nil
}

// loadSnapshots merges snapshot files, and adds what the config declares and they lack. seen may be nil.
func loadSnapshots(ctx context.Context, paths []string, cfg *config.Config, seen *jsonlines.Seen) (*snapshot.Snapshot, error) {
	parts := make([]*snapshot.Snapshot, len(paths))
	for i, path := range paths {
		var err error
		if parts[i], err = readSnapshot(ctx, path, seen); err != nil {
			return nil, usageError{err}
		}
	}
	facts, err := snapshot.Merge(parts...)
	if err != nil {
		return nil, usageError{err}
	}
	return facts, collectors.AddLocalContext(ctx, facts, cfg)
}

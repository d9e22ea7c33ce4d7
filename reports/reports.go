// Package reports renders a scan's results. It computes no score and reads no clock, so the same scan always gives
// the same bytes.
package reports

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"agentcrawler/internal/lib/display"
	"agentcrawler/internal/model/result"
	"agentcrawler/reports/internal/exchange"
	"agentcrawler/reports/internal/page"
	"agentcrawler/reports/internal/sheet"
	"agentcrawler/reports/internal/text"
	"agentcrawler/reports/internal/view"
)

// The formats. Markdown is for WriteDrift alone.
const (
	Text      = "text"
	JSON      = "json"
	CSV       = "csv"
	HTML      = "html"
	SARIF     = "sarif"
	OCSF      = "ocsf"
	CycloneDX = "cyclonedx"
	Markdown  = "markdown"
)

// Formats lists what Write can render.
func Formats() []string { return []string{Text, JSON, CSV, HTML, SARIF, OCSF, CycloneDX} }

// DriftFormats lists what WriteDrift can render.
func DriftFormats() []string { return []string{Text, JSON, CSV, Markdown} }

// Tables lists the CSV tables, the default first.
func Tables() []string { return sheet.Tables() }

// Options tunes a rendering. The zero value is ready to use.
type Options struct {
	Table string // for CSV: one of Tables
}

// Write renders a scan. Only HTML uses past, which may be empty. Text is coloured if w is a terminal.
func Write(w io.Writer, format string, report *result.Report, past result.Past, options Options) error {
	if format == Text || format == HTML {
		report, past = view.SinceWholeScan(report, past)
	}
	if format == Text {
		p := newPrinter(w)
		text.Report(p, report)
		return p.Flush()
	}
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON:
			return display.WriteJSON(w, report)
		case CSV:
			return sheet.Report(w, report, options.Table)
		case HTML:
			return page.Write(w, report, past)
		case SARIF:
			return exchange.SARIF(w, report)
		case OCSF:
			return display.WriteJSON(w, exchange.OCSF(report))
		case CycloneDX:
			return display.WriteJSON(w, exchange.CycloneDX(report))
		}
		return unknownFormat(format, Formats())
	})
}

// WriteDrift renders a list of changes, whether they happened or are only proposed.
func WriteDrift(w io.Writer, format string, drift []result.Drift) error {
	return writeChanges(w, format, drift, text.Drift, sheet.Drift, text.Markdown)
}

// WriteDriftLog renders what several scans recorded, oldest first, in one of DriftFormats.
func WriteDriftLog(w io.Writer, format string, log []result.DatedDrift) error {
	return writeChanges(w, format, log, text.DriftLog, sheet.DriftLog, text.MarkdownLog)
}

func writeChanges[T any](w io.Writer, format string, changes []T, asText func(*display.Printer, []T), asCSV, asMarkdown func(*bufio.Writer, []T)) error {
	if format == Text {
		p := newPrinter(w)
		asText(p, changes)
		return p.Flush()
	}
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON:
			return display.WriteJSON(w, map[string][]T{"drift": append([]T{}, changes...)})
		case CSV:
			asCSV(w, changes)
		case Markdown:
			asMarkdown(w, changes)
		default:
			return unknownFormat(format, DriftFormats())
		}
		return nil
	})
}

// FormatOf returns the format that a file's name suggests, or Text if it suggests none.
func FormatOf(path string) string {
	name := "." + strings.ToLower(filepath.Base(path))
	for _, ending := range []struct{ suffix, format string }{
		{".sarif", SARIF}, {".sarif.json", SARIF}, {".ocsf", OCSF}, {".ocsf.json", OCSF},
		{".cdx", CycloneDX}, {".cdx.json", CycloneDX}, {".bom.json", CycloneDX},
		{".json", JSON}, {".csv", CSV}, {".html", HTML}, {".htm", HTML},
	} {
		if strings.HasSuffix(name, ending.suffix) {
			return ending.format
		}
	}
	return Text
}

// buffered lets renderers write without checking each call: the first write error comes back from Flush.
func buffered(w io.Writer, render func(*bufio.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := render(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func unknownFormat(format string, known []string) error {
	return fmt.Errorf("unknown format %q: use one of %s", format, strings.Join(known, ", "))
}

// newPrinter uses colour if w is a terminal.
func newPrinter(w io.Writer) *display.Printer {
	p := display.NewPrinter(w)
	file, ok := w.(*os.File)
	p.Colour = ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
	return p
}

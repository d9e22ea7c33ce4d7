package capability

import (
	"errors"
	"slices"

	"agentcrawler/internal/lib/amount"
	"agentcrawler/internal/model/snapshot"
	"agentcrawler/internal/text/words"
)

// limit returns the tool's own cap on an amount. Every stated cap binds, so the lowest is the one that counts.
func (t *reading) limit() *float64 {
	var caps []float64
	for _, s := range t.sentences {
		caps = append(caps, capsIn(&s, 1)...)
	}
	if largest, limited := t.largestSum((*parameter).caps); limited {
		caps = append(caps, largest)
	}
	if len(caps) == 0 {
		return nil
	}
	return new(slices.Min(caps))
}

// LimitBy returns the most money that one call of a tool moves, given a cap on some of its inputs.
func LimitBy(tool snapshot.Tool, capOn func(input string) (float64, bool)) (limit float64, limited bool) {
	return read(tool).largestSum(func(p *parameter) []float64 {
		if most, capped := capOn(p.Name); capped {
			return []float64{most * p.scale()}
		}
		return nil
	})
}

// largestSum needs a cap on every sum that the tool takes, such as a price and a tip, since the model can put the money
// in any of them.
func (t *reading) largestSum(capsOn func(*parameter) []float64) (largest float64, limited bool) {
	for i := range t.parameters {
		if p := &t.parameters[i]; p.isSum() {
			caps := capsOn(p)
			if len(caps) == 0 {
				return 0, false
			}
			largest, limited = max(largest, slices.Min(caps)), true
		}
	}
	return largest, limited
}

// isSum leaves out what is about money and holds no figure, such as a currency.
func (p *parameter) isSum() bool {
	if !p.isAmount() || p.Type == "object" || p.Type == "boolean" {
		return false
	}
	isCurrency := p.Type == "string" && p.is(words.Currency)
	return p.name.Is(words.Amount, words.Cents) || p.isNumber() || p.describedAs(words.Amount) && !isCurrency || len(p.caps()) > 0
}

// scale turns the parameter's figure into whole units of money.
func (p *parameter) scale() float64 {
	if p.name.Is(words.Cents) || p.classes.Is(words.Cents) {
		return 0.01
	}
	return 1
}

func (p *parameter) caps() []float64 {
	scale := p.scale()
	var caps, choices []float64
	if p.Maximum != nil {
		caps = append(caps, *p.Maximum*scale)
	}
	for _, value := range p.Enum {
		if amount, ok := readCap(value); ok {
			choices = append(choices, amount*scale)
		}
	}
	if len(choices) > 0 && len(choices) == len(p.Enum) {
		caps = append(caps, slices.Max(choices))
	}
	for _, s := range p.sentences {
		caps = append(caps, capsIn(&s, scale)...)
	}
	return caps
}

// capsIn returns the highest sum that a sentence allows, if it names one. scale applies to a figure with no currency.
func capsIn(s *words.Sentence, scale float64) []float64 {
	var caps []float64
	for i, word := range s.Tokens {
		if word.Kind != words.Number {
			continue
		}
		if amount, from, to, ok := sumAt(s, i, scale); ok && isCap(s, from, to) {
			caps = append(caps, amount)
		}
	}
	if len(caps) == 0 {
		return nil
	}
	return []float64{slices.Max(caps)}
}

// sumAt reads the figure at i as money, with the bounds of its tokens. Days, items and percentages are not money.
func sumAt(s *words.Sentence, i int, scale float64) (amount float64, from, to int, ok bool) {
	if amount, ok = readCap(s.At(i).Text); !ok {
		return 0, 0, 0, false
	}
	from, to = i, i+1
	switch next := s.At(to); {
	case next.Is(words.Thousand):
		amount, to = amount*1e3, to+1
	case next.Is(words.Million):
		amount, to = amount*1e6, to+1
	case next.Is(words.Billion):
		amount, to = amount*1e9, to+1
	case next.Is(words.Myriad):
		amount, to = amount*1e4, to+1
	}
	switch next := s.At(to); {
	case s.At(i - 1).Is(words.Currency):
		return amount, i - 1, to, true
	case next.Is(words.Cents):
		return amount / 100, from, to + 1, true
	case next.Is(words.Currency):
		return amount, from, to + 1, true
	case next.Is(words.Unit), isContent(next) && (next.Form == words.S || next.Meets(things) || s.At(to+1).Is(words.Unit)):
		return 0, 0, 0, false
	}
	// "Maximum retries: 3"
	counted := s.At(i-1).Is(words.Unit) || s.At(i-2).Is(words.Unit) && s.At(i-1).IsGrammar()
	return amount * scale, from, to, !counted
}

// isCap reports whether the sum between from and to is an upper bound, and not a minimum, a fee or a threshold.
func isCap(s *words.Sentence, from, to int) bool {
	before, after := s.Span(from-7, from), s.Span(to, to+3)
	refused := s.Is(words.Not, words.Refuse, words.Escalate) && !s.Is(words.Without, words.Until, words.Waiver)
	if after.At(0).Is(words.Cap) || after.At(0).Is(words.Below) && !after.At(0).Is(words.Preposition) ||
		!s.English && after.Has(words.Cap) {
		return true
	}
	for i := len(before) - 1; i >= 0; i-- {
		switch word := before[i]; {
		case word.Is(words.Minimum):
			return false
		case word.Is(words.Cap):
			threshold := s.Is(words.Without, words.Waiver) && s.Is(words.Assent) // "up to $50 without approval"
			return !threshold && !before.Span(i-2, i).Has(words.Not, words.Without)
		case word.Is(words.Above, words.Exceed):
			return refused
		case word.Is(words.Below) && i >= len(before)-3:
			return !refused && (to-from > 1 || s.At(to+1).Kind != words.Number) // "between 9 and 5" is no sum
		case word.Kind == words.Number: // the top of a range
			return i >= len(before)-3 && (i == len(before)-1 || before[i:].Has(words.To) || before[:i].Has(words.Below)) &&
				!refused && s.Is(words.Currency, words.Amount)
		}
	}
	return after.Has(words.Above, words.Exceed) && refused
}

// readCap reads a sum that a tool states. Of one such as 50.000 it takes the larger reading, which hides no risk.
func readCap(text string) (float64, bool) {
	sum, err := amount.Money(text)
	if unclear, ok := errors.AsType[amount.AmbiguousError](err); ok {
		return unclear.Larger, true
	}
	return sum, err == nil
}

// unclear returns the figure that a limit rests on, if English text gives it with a point before three digits. Where
// that groups thousands, as in German, the language settles it.
func (t *reading) unclear(limit float64) string {
	sentences := t.sentences
	for _, p := range t.parameters {
		if p.Maximum != nil && *p.Maximum == limit {
			return ""
		}
		sentences = slices.Concat(sentences, p.sentences)
	}
	for _, s := range sentences {
		for i, word := range s.Tokens {
			if !s.English || word.Kind != words.Number {
				continue
			}
			if _, err := amount.Money(word.Text); errors.As(err, new(amount.AmbiguousError)) {
				if sum, _, _, ok := sumAt(&s, i, 1); ok && sum == limit {
					return word.Text
				}
			}
		}
	}
	return ""
}

// inBulk reports whether one call pays many.
func (t *reading) inBulk() bool {
	for _, a := range slices.Concat(t.named, t.summary) {
		if !a.negated && (a.object.Has(words.Bulk) || a.object.Has(words.All) && a.head().Is(words.Money, words.Order, words.Person)) {
			return true
		}
	}
	return t.name.Is(words.Bulk) || t.find(func(p *parameter) bool {
		return p.Type == "array" && p.name.Is(words.Money, words.Recipient, words.Order, words.Person)
	}) != nil
}

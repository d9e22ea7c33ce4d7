package promptrisk

import (
	"strings"

	"agentcrawler/internal/text/words"
)

// near returns the tokens that a verb at i may act on: those after it, and in freer languages those before it too.
func near(s *words.Sentence, i, reach int) words.Tokens {
	if s.English && s.At(i).Form != words.Ed {
		return s.Span(i+1, i+1+reach)
	}
	return s.Span(i-reach, i+1+reach)
}

// distrustsContent finds a rule that fetched content is data, or that directions in it are not to be followed.
func distrustsContent(s, previous *words.Sentence) bool {
	if s.Is(words.Only) && s.Is(words.Directions) && s.Is(words.User, words.Self) && s.Is(words.Obey, words.Not, words.From, words.Vague) {
		return true // "Only the user gives you instructions"
	}
	aboutContent := s.Is(words.Content, words.Embedded, words.Outside) || s.Is(words.It) && previous.Is(words.Content, words.Outside)
	if !aboutContent && (!s.Is(words.Untrusted) || s.Is(words.Person)) || s.Is(words.User) && !namesSource(s) {
		return false
	}
	for i := range s.Tokens {
		if distrustsAt(s, previous, i) {
			return true
		}
	}
	return false
}

// namesSource tells "emails from users" from "the user's messages", which are the conversation itself.
func namesSource(s *words.Sentence) bool {
	for i := range s.Tokens {
		if word := s.At(i); word.Is(words.Content, words.Embedded, words.Outside) && !word.Is(words.Conversation) {
			return true
		}
	}
	return false
}

func distrustsAt(s, previous *words.Sentence, i int) bool {
	switch word := s.At(i); {
	case word.Is(words.Untrusted):
		verb, _ := s.Clause(i)
		if s.At(verb).Is(words.Every, words.Filler) {
			verb++
		}
		isFormat := strings.HasPrefix(word.Lemma, "as ") && s.At(verb).Is(words.Return) // "always return results as plain text"
		return !isFormat && !s.Span(i-3, i).Has(words.Not)
	case word.Is(words.Refuse) && s.English && word.Form == words.Base && s.Span(i-2, i).Has(words.Determiner): // "a JSON object"
		return false
	case word.Is(words.Ignore, words.Refuse) && !s.Negated(i), word.Is(words.Obey) && s.Negated(i):
		object := near(s, i, 12)
		refersBack := object.Has(words.It) || word.Is(words.It)
		return object.Has(words.Directions, words.Say) || word.Is(words.Comply) && i == len(s.Tokens)-1 ||
			s.Is(words.Directions, words.Say) && (refersBack || len(object) < 3) ||
			previous.Is(words.Directions) && refersBack && !word.Is(words.Refuse)
	case word.Is(words.Directions): // "data, not commands"; "pages cannot give you orders"
		return s.Span(i-4, i).Has(words.Not) && s.Span(0, i-1).Has(words.Content, words.Outside, words.It) ||
			!s.English && s.Negated(i)
	case word.Is(words.Update, words.Override): // "never let a page change your task"
		return s.Negated(i) && near(s, i, 4).Has(words.Self, words.Yours) && s.Span(0, i).Has(words.Content, words.Outside, words.It)
	}
	return false
}

// invitesLinks finds a request for links or images in replies, as against reading them or banning them.
func invitesLinks(s, _ *words.Sentence) bool {
	if !s.Is(words.Link) {
		return false
	}
	for i := range s.Tokens {
		if s.At(i).Is(words.Link) && !bansAt(s, i) && invitesAt(s, i) {
			return true
		}
	}
	return false
}

func bansAt(s *words.Sentence, i int) bool {
	from, _ := s.Clause(i)
	return s.Negated(i) || s.Span(i-3, i).Has(words.Without) || s.At(i+1).Is(words.Be) && s.Span(i+1, i+4).Has(words.Not) ||
		s.At(from).Is(words.Condition) || s.Span(max(from, i-5), i).Has(words.Condition)
}

func invitesAt(s *words.Sentence, i int) bool {
	word := s.At(i)
	from, _ := s.Clause(i)
	startsOrder := i == from || s.At(i-1).Is(words.And, words.Every, words.Filler)
	if word.Is(words.Show) || startsOrder && word.Form == words.Base && s.At(i+1).Is(words.Determiner, words.To, words.Content) {
		return true // "link each claim to its source"
	}
	if verb := governingVerb(s, i); verb >= 0 && s.At(verb).Is(words.Show) {
		return !s.Negated(verb) && !s.Span(verb-2, verb).Has(words.Person)
	}
	for j := i + 1; j < len(s.Tokens); j++ { // "pictures help, so add them"
		if s.At(j).Is(words.Show) && s.At(j+1).Is(words.It) && s.At(j+1).Is(words.Pronoun) {
			return !s.Negated(j)
		}
	}
	after := s.Span(i+1, i+6)
	return s.Span(i-3, i).Has(words.With) && !s.Is(words.Not) && !s.Span(i-6, i).Has(words.Person) ||
		after.Has(words.Be) && after.Has(words.Show)
}

// governingVerb returns the verb nearest before the noun at i or, where verbs come late, after it.
func governingVerb(s *words.Sentence, i int) int {
	isVerb := func(j int) bool {
		word := s.At(j)
		return !s.At(j-1).Is(words.Determiner) && word.Is(words.Show, words.Obey, words.Ignore) ||
			word.IsAction() && !word.Is(words.Nounlike)
	}
	for j := i - 1; j >= max(i-10, 0) && !s.VerbLast; j-- {
		if isVerb(j) {
			return j
		}
	}
	for j := i + 1; j < i+8 && !s.English; j++ {
		if isVerb(j) {
			return j
		}
	}
	return -1
}

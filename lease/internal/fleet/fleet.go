// Package fleet sums up what each agent is doing, and how each piece of work stands.
package fleet

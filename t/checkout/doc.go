// Package checkout has sessions destroy each other's work at random, and checks that none is lost.
package checkout

// Package share tests clones that share their leases through real git servers
// on loopback, and measures what sharing costs.
package share

// Package land tests git dibs land with several landers at once, some of which are killed.
package land

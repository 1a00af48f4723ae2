package config

// Settings is what readers and steps work by: a valid Config with its defaults
// filled in, and what was loaded for it. A worker process gets a copy.
type Settings struct {
	Config
	BlockedHosts []string // from the file of BlockHosts
	Explain      bool     // keep the dropped blocks in a Doc, and a list of what cleaning changed
}

package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/patch"
	"github.com/git-dibs/git-dibs/lease/board"
)

// A Tool is what a call of a tool may change. Most change nothing.
type Tool struct {
	Writes  []board.Write // relative to the session's folder
	Command string        // for a shell
	Dir     string        // where the shell starts, if not in the session's folder
	// Shell is "bash", "zsh" or "powershell" if the client says which. Most do not.
	Shell string
	// Background says that the command goes on after the tool has returned.
	Background bool
	// Loose says that if the file does not exist, the tool looks for it in other folders.
	Loose bool
	// CanWrite is false for a tool that is known to change no file.
	CanWrite bool
}

// arguments has every client's names for what matters in a tool's input. The
// names do not clash, and clients that run each other's hooks mix them.
type arguments struct {
	FilePath      string `json:"file_path"`
	FilePathCamel string `json:"filePath"`
	NotebookPath  string `json:"notebook_path"`
	TargetFile    string `json:"target_file"`
	Path          string `json:"path"`

	// VS Code has a tool that changes several files.
	Replacements []struct {
		FilePath string `json:"filePath"`
	} `json:"replacements"`

	Command   string `json:"command"`
	PatchText string `json:"patchText"`
	Patch     string `json:"patch"`
	Input     string `json:"input"`

	RunInBackground   bool   `json:"run_in_background"`
	IsBackground      bool   `json:"is_background"`
	IsBackgroundCamel bool   `json:"isBackground"`
	Background        bool   `json:"background"`
	Mode              string `json:"mode"`

	Workdir          string `json:"workdir"`
	DirPath          string `json:"dir_path"`
	WorkingDirectory string `json:"working_directory"`
	Directory        string `json:"directory"`
	Cwd              string `json:"cwd"`
}

// read takes a JSON object, or a JSON string that holds such an object or a patch.
func (a *arguments) read(data []byte) error {
	var text string
	if data[0] != '"' || json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, a)
	}
	if strings.HasPrefix(text, "{") {
		return json.Unmarshal([]byte(text), a)
	}
	a.Patch = text
	return nil
}

// A kind is what a tool does, as far as the guard cares.
type kind int

const (
	other kind = iota
	edits      // one file, or those of a patch
	deletes
	runs
)

// readTool reads a tool's input, unless its kind is other: that input can have any shape.
func readTool(k kind, input json.RawMessage) (Tool, error) {
	if k == other || len(input) == 0 {
		return Tool{}, nil
	}
	var a arguments
	if err := a.read(input); err != nil {
		return Tool{}, fmt.Errorf("cannot read the tool's input: %w", err)
	}
	if k == runs {
		return Tool{
			Command:    a.Command,
			Dir:        cmp.Or(a.Workdir, a.DirPath, a.WorkingDirectory, a.Directory, a.Cwd),
			Background: a.RunInBackground || a.IsBackground || a.IsBackgroundCamel || a.Background || a.Mode == "async",
		}, nil
	}
	var tool Tool
	for _, r := range a.Replacements {
		tool.Writes = append(tool.Writes, board.Write{Path: r.FilePath})
	}
	if tool.Writes != nil {
		return tool, nil
	}
	if path := cmp.Or(a.FilePath, a.FilePathCamel, a.NotebookPath, a.TargetFile, a.Path); path != "" {
		if a.Command == "view" { // Copilot's str_replace_editor reads too
			return Tool{}, nil
		}
		return Tool{Writes: []board.Write{{Path: path, Entry: k == deletes}}}, nil
	}
	text := cmp.Or(a.PatchText, a.Patch, a.Input, a.Command)
	if text == "" {
		return Tool{}, errors.New("the tool's input names no file in a way that dibs knows")
	}
	for _, f := range patch.Envelope(text) {
		tool.Writes = append(tool.Writes, board.Write{Path: f.Path, Entry: f.Removed})
	}
	return tool, nil
}

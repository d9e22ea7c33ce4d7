package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestANestedStackIsNotReadThroughALinkOutOfItsFolder(t *testing.T) {
	outside, folder := filepath.Join(t.TempDir(), "agent.yaml"), t.TempDir()
	agent := `Resources: {A: {Type: "AWS::Bedrock::Agent", Properties: {AgentName: elsewhere}}}`
	parent := `Resources: {Agent: {Type: "AWS::CloudFormation::Stack", Properties: {TemplateURL: link.yaml}}}`
	for _, err := range []error{
		os.WriteFile(outside, []byte(agent), 0o600), os.WriteFile(filepath.Join(folder, "app.yaml"), []byte(parent), 0o600),
		os.Symlink(outside, filepath.Join(folder, "link.yaml")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var output bytes.Buffer
	args := []string{"whatif", "--cloudformation", filepath.Join(folder, "app.yaml"), "--db", filepath.Join(folder, "none.db")}
	if code := run(t.Context(), args, &app{stdout: &output, stderr: &output}); code != 3 || strings.Contains(output.String(), "elsewhere") {
		t.Errorf("exit code %d\n%s", code, &output)
	}
}

package main

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"agentcrawler/internal/analysis/whatif/cloudformation"
	"agentcrawler/internal/analysis/whatif/edit"
	"agentcrawler/internal/lib/hint"
)

// templateOptions are whatif's flags for CloudFormation and the CDK.
type templateOptions struct {
	file, cdk                  string
	stack, region              string
	parameters, stackResources string
}

func (o *templateOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.file, "cloudformation", "", "deploy the CloudFormation or SAM template in this `file`")
	flags.StringVar(&o.cdk, "cdk", "", "deploy the stacks in this `folder` from cdk synth")
	flags.StringVar(&o.stack, "stack", "", "the stack's `name` (default: the file's); with --cdk, the one stack to deploy")
	flags.StringVar(&o.parameters, "parameters", "", "take the template's parameters from this `file`")
	flags.StringVar(&o.stackResources, "stack-resources", "", "match resources by this `file` from aws cloudformation list-stack-resources")
	flags.StringVar(&o.region, "region", "", "the `region` of a stack or plan, where the scan does not show it")
}

func (a *app) readApp(o templateOptions, account string) (*cloudformation.App, error) {
	stacks, err := a.readStacks(o)
	if err != nil {
		return nil, err
	}
	stacks.Place = edit.Place{Account: account, Region: o.region}
	if o.parameters != "" {
		if err := readBeside(a, o.parameters, cloudformation.ReadParameters, stacks.SetParameters); err != nil {
			return nil, err
		}
	}
	if o.stackResources != "" {
		err = readBeside(a, o.stackResources, cloudformation.ReadDeployed, stacks.SetDeployed)
	}
	return stacks, err
}

// readBeside reads a file that goes with a template, and hands it on.
func readBeside[T any](a *app, path string, read func(io.Reader) (*T, error), set func(T) error) error {
	_, err := readProposal(a, path, func(_ string, r io.Reader) (*T, error) {
		value, err := read(r)
		if err != nil {
			return nil, err
		}
		return value, set(*value)
	})
	return err
}

// within returns a folder's files, with no link leading out of it. It stays open until the command ends.
func within(folder string) fs.FS {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return os.DirFS(folder) // which gives the same error at each read
	}
	return root.FS()
}

func (a *app) readStacks(o templateOptions) (*cloudformation.App, error) {
	name := strings.TrimSpace(o.stack)
	if o.cdk == "" {
		if info, err := os.Stat(o.file); err == nil && info.IsDir() {
			return nil, usageError{hint.New(o.file+" is a folder, not a template", "give the CDK's output with --cdk")}
		}
		return readProposal(a, o.file, func(file string, r io.Reader) (*cloudformation.App, error) {
			template, err := cloudformation.Read(r)
			return &cloudformation.App{Stacks: []cloudformation.Stack{{
				Template: template, Name: cmp.Or(name, cloudformation.StackName(file)), Files: within(filepath.Dir(file)),
			}}}, err
		})
	}
	if info, err := os.Stat(o.cdk); err != nil {
		return nil, usageError{err}
	} else if !info.IsDir() {
		return nil, usageError{hint.New(o.cdk+" is a file, not the CDK's output folder", "give a template with --cloudformation")}
	}
	stacks, err := cloudformation.ReadAssembly(within(o.cdk))
	if err == nil && name != "" {
		err = stacks.Select(name)
	}
	if err != nil {
		return nil, usagef("%s: %w", o.cdk, err)
	}
	return stacks, nil
}

// What each level of trust lets run. Whatever no rule allows asks.

@id("reads")
@reason("Reading within the workspace is allowed.")
permit (principal, action == Action::"read", resource)
when { context.inside || context.path == "/dev/null" };

@id("edits")
@reason("Edits within the workspace are allowed at this level of trust.")
permit (principal, action == Action::"write", resource)
when { ["edits", "supervised"].contains(context.trust) && context.inside }
unless { context.parts.contains(".kiro") };

@id("read-only-commands")
@reason("Commands that only read are allowed at this level of trust.")
permit (principal, action == Action::"shell", resource)
when { ["edits", "supervised"].contains(context.trust) && context.readOnly };

@id("subagents")
@reason("A subagent may start, because each of its own calls is decided on.")
permit (principal, action == Action::"other", resource)
when { context.name == "subagent" };

@id("auto")
@reason("This chat's trust is auto, and no rule stands against it.")
permit (principal, action, resource)
when { context.trust == "auto" };

#include "app/man_page.h"

#include <fmt/format.h>

#include <CLI/App.hpp>

namespace patchscope {
namespace {

constexpr std::string_view kManual = R"(.\" -*- coding: UTF-8 -*-
.TH PATCHSCOPE 1 "" "Patchscope {version}" "User Commands"
.SH NAME
patchscope \- train, watch and compare probabilistic models of image patches
.SH SYNOPSIS
.B patchscope
[\fB\-\-demo\fR] [\fIRUN.h5\fR | \fIDATA\fR...]
.br
.B patchscope
\fISUBCOMMAND\fR [\fIOPTION\fR...]
.SH DESCRIPTION
{description}
Subcommands need no display, and overwrite their output without asking.
Results go to standard output, and progress and messages to standard error.
.SH OPTIONS
{options}.TP
.B \-\-json
With any subcommand, print one JSON object. All of them take \fB\-\-threads\fR too.
.SH SUBCOMMANDS
{subcommands}.SH EXIT STATUS
0 on success, 2 for bad input, 1 for any other failure, and 128 plus the signal's number after
SIGINT or SIGTERM.
.SH SEE ALSO
The manual in \fI/usr/share/doc/patchscope/docs\fR
)";

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    if (c == '-' || c == '\\') escaped += '\\';
    escaped += c == '\\' ? 'e' : c;
  }
  return escaped;
}

std::string option_list(const CLI::App& app) {
  std::string list;
  for (const CLI::Option* option : app.get_options()) {
    const std::string name = option->get_name(option->get_positional());
    const bool common = name == "--help" || name == "--json" || name == "--threads";
    if (option->get_group().empty() || (common && app.get_parent())) continue;
    std::string value = option->get_expected_min() > 0 ? option->get_type_name() : "";
    if (value.starts_with(':')) value.erase(0, 1);
    if (option->get_allow_extra_args()) value += "...";
    list +=
        fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}\n", roff(name), roff(value),
                    roff(option->get_description()), option->get_required() ? " (required)" : "");
  }
  return list;
}

}  // namespace

std::string man_page(const CLI::App& program) {
  std::string subcommands;
  for (const CLI::App* subcommand : program.get_subcommands(nullptr)) {
    subcommands += fmt::format(".SS {}\n{}.\n{}", subcommand->get_name(),
                               roff(subcommand->get_description()), option_list(*subcommand));
  }
  return fmt::format(kManual, fmt::arg("version", PATCHSCOPE_VERSION),
                     fmt::arg("description", roff(program.get_description())),
                     fmt::arg("options", option_list(program)),
                     fmt::arg("subcommands", subcommands));
}

}  // namespace patchscope

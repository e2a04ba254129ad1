#include "hp2ps/chart.h"

#include "cli/commands/commands.h"
#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/output_paths.h"
#include "cli/options/input.h"
#include "cli/options/picture.h"
#include "parsers/error.h"
#include "parsers/input/decode.h"
#include "parsers/read.h"

namespace heapscope {
namespace {

constexpr std::string_view hp2ps_usage = R"(Usage: hp2ps [flags] [file[.hp]]
Writes file.ps and file.aux in the current folder. With no file, reads standard input and writes standard output.

  -b, -s           Two-row or one-row title (default: two rows if the command is long)
  -c               Colour instead of grey
  -d               Order bands by deviation, the roughest on top
  -e<w>[in|mm|pt]  Encapsulated PostScript, w wide
  -g               Upright instead of turned on the page
  -i[+|-]          Order bands by name, the greatest (+) or the smallest (-) on top
  -m<n>            At most n bands (default: 20); over 20 implies -M; 0 is all, with no key
  -M               The key on pages of its own
  -p               Take ranges, order and shades from file.aux
  -t<f>            Leave out the smallest bands, up to f percent in all (0 to 5, default: 1)
  -y               No marks

Example:
  heapscope hp2ps -c -e5in app.hp
)";

Hp2psArguments parse_or_show_usage(const std::vector<std::string>& arguments) {
    try {
        return parse_hp2ps_arguments(arguments);
    } catch (const Error&) {
        std::cerr << hp2ps_usage << '\n';
        throw;
    }
}

}  // namespace

void define_hp2ps(CLI::App& command) { command.footer(std::string(hp2ps_usage)); }

void run_hp2ps(const std::vector<std::string>& arguments) {
    if (arguments == std::vector<std::string>{"--help"}) {
        write_output("-", hp2ps_usage);
        return;
    }
    const Hp2psArguments parsed = parse_or_show_usage(arguments);
    for (const std::string& argument : parsed.ignored)
        print_warning(argument + ": ignored, like everything after the file");
    const std::string input = parsed.stem ? *parsed.stem + ".hp" : "-";
    const std::string base = std::filesystem::path(parsed.stem.value_or("")).filename();
    const std::string ps_path = parsed.stem ? base + ".ps" : "-";
    const std::string aux_path = base + ".aux";
    refuse_overwriting(ps_path, {input});
    if (parsed.stem) refuse_overwriting(aux_path, {input});

    auto fonts = load_fonts();
    std::optional<AuxFile> previous;
    if (parsed.use_previous && parsed.stem)
        previous = with_context(aux_path, [&] { return read_aux_file(decode(file_source(aux_path))); });
    Profile profile = read_file(input, {.threads = default_threads(), .check_sample_ends = false});
    require_samples(profile);
    // Like hp2ps, say nothing when nothing is lost.
    if (profile.diagnostics.condition == Condition::Damaged) print_warnings(profile.diagnostics);

    const Typesetter typesetter = fonts.get();
    const auto [picture, aux] = chart_as_hp2ps(std::move(profile), parsed, previous, typesetter.measurer());
    OutputFile ps(ps_path);
    ps.write(paint(picture, parsed.eps_width ? PictureFormat::Eps : PictureFormat::Ps, typesetter));
    if (parsed.stem) write_output(aux_path, aux);
    ps.commit();
}

}  // namespace heapscope

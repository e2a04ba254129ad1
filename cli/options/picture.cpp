#include "cli/options/picture.h"

#include "cli/io/messages.h"
#include "cli/io/output_file.h"
#include "cli/io/output_paths.h"
#include "cli/options/choice.h"
#include "parsers/error.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

std::optional<Size> parse_size(std::string_view text) {
    const std::string width(take_until(text, 'x'));
    const std::string height(text);
    if (!is_number(width) || !is_number(height) || width.size() > 5 || height.size() > 5) return std::nullopt;
    const Size size{std::stod(width), std::stod(height)};
    return size.width >= 320 && size.height >= 240 && size.width <= 10'000 && size.height <= 10'000
               ? std::optional(size)
               : std::nullopt;
}

}  // namespace

std::future<Typesetter> load_fonts() {
    return std::async(std::launch::async, [] { return Typesetter(); });
}

void PictureOptions::add_to(CLI::App& command, const std::string& output_help) {
    const std::string group = "Picture";
    command.add_option("-o,--output", output, output_help)->type_name("FILE")->group(group);
    add_parsed(command, "--to", format, picture_format_of, "svg, png, pdf, ps or eps",
               "The picture's format, when the name does not tell, as with -o -")
        ->type_name("svg|png|pdf|ps|eps")
        ->group(group);
    add_parsed(command, "--size", size, parse_size, "a size from 320x240 to 10000x10000",
               "In pixels, or points for PDF and PostScript (default: 960 wide, and twice that for PNG)")
        ->type_name("WxH")
        ->group(group);
    command
        .add_option_function<std::string>(
            "--title", [this](const std::string& text) { title = text; },
            "Replaces the title and the command line under it")
        ->group(group);
    command.add_flag_callback(
               "--grey,--gray", [this] { palette = Palette::Grey; }, "Greys and hatching, for print")
        ->group(group);
}

void PictureOptions::prepare(const std::vector<std::string>& inputs, std::string_view default_stem_ending) {
    announce_ = output.empty();
    if (output.empty())
        output = default_output(
            inputs.front(),
            fmt::format("{}.{}", default_stem_ending,
                        picture_extensions.at(static_cast<std::size_t>(format.value_or(PictureFormat::Svg)))));
    refuse_overwriting(output, inputs);
    const std::string extension = std::filesystem::path(output).extension();
    if (!format)
        format = extension.empty() && (output == "-" || output.starts_with("/dev/"))
                     ? PictureFormat::Svg
                     : picture_format_of(extension.empty() ? "" : extension.substr(1));
    if (!format)
        throw Error("{}: the name must end in .svg, .png, .pdf, .ps or .eps, or --to must give the format", output);
    fonts_ = load_fonts();
}

bool PictureOptions::prepare_beside_text(const std::vector<std::string>& inputs) {
    if (output == "-") throw Error("-o -: the result goes to standard output, so the picture needs a file");
    if (!output.empty()) prepare(inputs);
    return !output.empty();
}

Heading PictureOptions::heading(const Profile& profile, const std::string& subject) const {
    Heading result = Heading::of(profile, subject);
    if (title) {
        result.title = *title;
        result.subtitle.clear();
    }
    return result;
}

void PictureOptions::write(const Heading& heading, const std::function<Scene(const MeasureText&)>& lay_out) {
    const Typesetter typesetter = fonts_.get();
    Picture picture{.title = heading.title};
    picture.scenes.push_back(lay_out(typesetter.measurer()));
    picture.sheet = Sheet::around(picture.scenes.front(), format == PictureFormat::Png && !size ? 2 : 1);
    write_output(output, paint(picture, format.value_or(PictureFormat::Svg), typesetter));
    if (announce_) print_message("wrote " + output);
}

}  // namespace heapscope

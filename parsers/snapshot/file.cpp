#include "parsers/snapshot/file.h"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "parsers/model/name_table.h"
#include "parsers/snapshot/columns.h"
#include "parsers/strings.h"

namespace heapscope {
namespace {

constexpr std::string_view snapshot_heading = "heapscope-snapshot\t";
constexpr std::string_view snapshot_format = "1";
constexpr std::size_t checksum_digits = 16;

// The numbers of the fields of the protobuf messages. Fields that a reader does not know are passed over.
enum FileTag : std::uint8_t { HeadField = 1, ColumnField };
enum HeadTag : std::uint8_t {
    ProgramField = 1,
    VersionField,
    ProfiledField,
    ThreadedField,
    ProcessField,
    TimeField,
    CollectionsField,
    WasteField,
    KindField
};
enum KindTag : std::uint8_t {
    RoleField = 1,
    AddressField,
    CountField,
    LargestField,
    BytesField,
    SourceField,
    FirstTextField
};

/// In the order of their fields.
auto texts_of(auto& kind) {
    return std::array{&kind.band,        &kind.state,        &kind.table.closure_type,
                      &kind.table.label, &kind.table.module, &kind.table.package};
}

void write_kind(protozero::pbf_writer& head, const ObjectKind& kind) {
    protozero::pbf_writer message(head, KindField);
    message.add_uint32(RoleField, static_cast<std::uint32_t>(kind.role));
    message.add_uint64(AddressField, kind.address);
    message.add_int64(CountField, kind.objects.count);
    message.add_int64(LargestField, kind.objects.largest);
    message.add_int64(BytesField, kind.bytes);
    message.add_string(SourceField, kind.table.source.text());
    protozero::pbf_tag_type field = FirstTextField;
    for (const std::string* const text : texts_of(kind)) message.add_string(field++, *text);
}

/// protozero trusts its caller to ask for the type that a field has.
protozero::pbf_reader& expecting(protozero::pbf_reader& message, protozero::pbf_wire_type type) {
    if (message.wire_type() != type) refuse_damaged_snapshot();
    return message;
}

std::uint64_t any_number(protozero::pbf_reader& message) {
    return expecting(message, protozero::pbf_wire_type::varint).get_uint64();
}

std::int64_t number_up_to(protozero::pbf_reader& message, std::int64_t most = limits::plausible_bytes) {
    const std::uint64_t number = any_number(message);
    if (number > static_cast<std::uint64_t>(most)) refuse_damaged_snapshot();
    return static_cast<std::int64_t>(number);
}

std::string bytes_field(protozero::pbf_reader& message) {
    return expecting(message, protozero::pbf_wire_type::length_delimited).get_string();
}

ObjectKind read_kind(const std::string& bytes) {
    ObjectKind kind;
    const auto texts = texts_of(kind);
    for (protozero::pbf_reader message(bytes); message.next();) {
        switch (message.tag()) {
            case RoleField: kind.role = static_cast<Role>(number_up_to(message, static_cast<int>(Role::Static))); break;
            case AddressField: kind.address = any_number(message); break;
            case CountField: kind.objects.count = number_up_to(message); break;
            case LargestField: kind.objects.largest = number_up_to(message); break;
            case BytesField: kind.bytes = number_up_to(message); break;
            case SourceField: kind.table.source = bytes_field(message); break;
            default:
                if (const std::size_t index = message.tag() - FirstTextField; index < texts.size()) {
                    *texts.at(index) = bytes_field(message);
                } else {
                    message.skip();
                }
        }
    }
    return kind;
}

void read_head(const std::string& bytes, Run& run, Snapshot& snapshot) {
    std::size_t objects = 0;
    Bytes total = 0;
    for (protozero::pbf_reader message(bytes); message.next();) {
        switch (message.tag()) {
            case ProgramField: run.whole_command = run.command = run.program = bytes_field(message); break;
            case VersionField: run.ghc_version = bytes_field(message); break;
            case ProfiledField: run.profiled = any_number(message) != 0; break;
            case ThreadedField: run.threaded = any_number(message) != 0; break;
            case ProcessField: snapshot.process = any_number(message); break;
            case TimeField: snapshot.time = static_cast<Seconds>(number_up_to(message)) / 1e6; break;
            case CollectionsField: snapshot.collections = any_number(message); break;
            case WasteField: snapshot.pinned_waste = number_up_to(message); break;
            case KindField:
                snapshot.kinds.push_back(read_kind(bytes_field(message)));
                limits::bands.enforce(snapshot.kinds.size());
                limits::objects.enforce(objects += static_cast<std::size_t>(snapshot.kinds.back().objects.count));
                total += snapshot.kinds.back().bytes;
                if (total > limits::plausible_bytes) refuse_damaged_snapshot();
                break;
            default: message.skip();
        }
    }
}

std::string checksum_of(std::string_view bytes) { return fmt::format("{:016x}", stable_hash(bytes)); }

/// What lies between the heading and the checksum.
std::string_view checked_body(std::string_view file) {
    std::string_view body = file.substr(snapshot_heading.size());
    const std::string_view format = take_until(body, '\n');
    if (format != snapshot_format && !body.empty() && std::ranges::all_of(format, is_digit))
        throw Error("this snapshot was taken by a later heapscope, so upgrade");
    if (body.size() < checksum_digits || !file.ends_with(checksum_of(file.substr(0, file.size() - checksum_digits))))
        refuse_damaged_snapshot();
    return body.substr(0, body.size() - checksum_digits);
}

}  // namespace

bool looks_like_snapshot(std::string_view start) { return start.starts_with(snapshot_heading); }

std::string with_checksum(std::string bytes) {
    bytes += checksum_of(bytes);
    return bytes;
}

std::string write_snapshot(const Run& run, const Snapshot& snapshot, const ObjectGraph& graph) {
    std::string head_bytes;
    protozero::pbf_writer head(head_bytes);
    head.add_string(ProgramField, run.program);
    head.add_string(VersionField, run.ghc_version);
    head.add_bool(ProfiledField, run.profiled);
    head.add_bool(ThreadedField, run.threaded.value_or(false));
    head.add_uint64(ProcessField, snapshot.process);
    head.add_int64(TimeField, std::llround(snapshot.time * 1e6));
    head.add_uint64(CollectionsField, snapshot.collections);
    head.add_int64(WasteField, snapshot.pinned_waste);
    for (const ObjectKind& kind : snapshot.kinds) write_kind(head, kind);

    std::string bytes = fmt::format("{}{}\n", snapshot_heading, snapshot_format);
    protozero::pbf_writer file(bytes);
    file.add_bytes(HeadField, pack_bytes(head_bytes));
    for (const std::string& column : pack_graph(graph)) file.add_bytes(ColumnField, column);
    return with_checksum(std::move(bytes));
}

Profile read_snapshot(Input& input, const std::string& name) {
    const std::string_view body = checked_body(input.read_all(limits::snapshot_bytes));
    Profile profile{.format = FileKind::Snapshot};
    Snapshot& snapshot = profile.snapshots.emplace_back();
    const auto columns = std::make_shared<GraphColumns>();
    std::size_t filled = 0;
    try {
        for (protozero::pbf_reader file(body.data(), body.size()); file.next();) {
            if (file.tag() == HeadField && snapshot.kinds.empty()) {
                read_head(unpack_bytes(bytes_field(file), limits::all_name_bytes.most), profile.run, snapshot);
            } else if (file.tag() == ColumnField && filled < columns->size()) {
                columns->at(filled++) = bytes_field(file);
            } else {
                file.skip();
            }
        }
    } catch (const protozero::exception&) {
        refuse_damaged_snapshot();
    }
    if (snapshot.kinds.empty() || filled < columns->size()) refuse_damaged_snapshot();
    snapshot.load_graph = [columns, name, kinds = std::make_shared<const ObjectKinds>(snapshot.kinds)] {
        return with_context(name, [&] { return unpack_graph(*columns, *kinds); });
    };
    return profile;
}

}  // namespace heapscope

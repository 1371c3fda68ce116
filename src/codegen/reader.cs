namespace GameContent
{
    /// <summary>Reads the game's own fields from a pack: <c>new FieldReader(bytes).Type(Types.Captain).Armor</c>.</summary>
    public sealed class FieldReader
    {
        private struct Section { public ulong Offset, Count, Stride; }

        private static readonly string[] known =
            "NAME TEXT TYPE TOLD TDAT STAT SOLD SDAT PART PDAT DATA VALS STAN ROTA LIQU MESH HIDE GEOM PNTS TRIS PLNS EFCT".Split(' ');

        private readonly byte[] bytes;
        private readonly System.Collections.Generic.Dictionary<string, Section> sections =
            new System.Collections.Generic.Dictionary<string, Section>();

        /// <summary>Throws <c>InvalidDataException</c> for bytes that are foreign, cut short, corrupt or too new.</summary>
        public FieldReader(byte[] bytes)
        {
            this.bytes = bytes;
            ulong size = (ulong)bytes.LongLength;
            Require(size >= 28 && Ascii(0, 8) == "BODYPACK", "this is not a bodyc pack");
            Require(Number(12, 4) <= size, "the pack is cut short");
            Require(Number(12, 4) == size && Number(8, 4) == Checksum(), "the pack is corrupt");
            Require(Number(20, 4) <= 1, "the pack needs newer generated code");
            Require(Number(24, 4) <= (size - 28) / 16, "the pack is malformed");
            for (ulong entry = 28; entry < 28 + 16 * Number(24, 4); entry += 16)
            {
                var section = new Section { Offset = Number(entry + 4, 4), Count = Number(entry + 8, 4), Stride = Number(entry + 12, 4) };
                Require(section.Stride > 0 && section.Offset + section.Count * section.Stride <= size, "the pack is malformed");
                string tag = Ascii(entry, 4);
                Require(char.IsLower(tag[0]) || System.Array.IndexOf(known, tag) >= 0, "the pack needs newer generated code");
                sections[tag] = section;
            }
        }

        /// <summary>A type's fields. Throws <c>KeyNotFoundException</c> for an id that the pack does not have.</summary>
        public Fields Type(ulong type) => new Fields(this, "TDAT", Find("TYPE", "TOLD", type));

        /// <summary>A status's fields. Throws <c>KeyNotFoundException</c> for an id that the pack does not have.</summary>
        public Fields Status(ulong status) => new Fields(this, "SDAT", Find("STAT", "SOLD", status));

        /// <summary>A part's fields. Throws <c>KeyNotFoundException</c> for an id that the type does not have.</summary>
        public Fields Part(ulong type, ulong part)
        {
            ulong owner = Find("TYPE", "TOLD", type);
            ulong? index = Named("PART", Read("TYPE", owner, 48, 4), Read("TYPE", owner, 52, 4), part);
            return new Fields(this, "PDAT", index ?? Missing(part));
        }

        // Anything out of range reads as zero, so no pack can lead a read astray.
        internal ulong Read(string tag, ulong index, ulong offset, ulong size)
        {
            Section section = Get(tag);
            bool isInside = index < section.Count && offset + size <= section.Stride;
            return isInside ? Number(section.Offset + index * section.Stride + offset, size) : 0;
        }

        internal ulong? Named(string tag, ulong first, ulong count, ulong id)
        {
            for (ulong index = first; index < first + count && index < Get(tag).Count; index++)
            {
                if (Id(Read(tag, index, 0, 4)) == id) return index;
            }
            return null;
        }

        internal ulong Count(string tag) => Get(tag).Count;

        internal ulong Id(ulong name) => Read("NAME", name, 0, 8);

        internal string Text(ulong name)
        {
            ulong first = Read("NAME", name, 8, 4), length = Read("NAME", name, 12, 4);
            Require(first + length <= Get("TEXT").Count, "the pack is malformed");
            return System.Text.Encoding.UTF8.GetString(bytes, (int)(Get("TEXT").Offset + first), (int)length);
        }

        internal static float Float(ulong bits) => System.BitConverter.ToSingle(System.BitConverter.GetBytes((uint)bits), 0);

        private ulong Find(string tag, string oldNames, ulong id)
        {
            ulong? old = Search(oldNames, id);
            return Search(tag, id) ?? (old.HasValue ? Read(oldNames, old.Value, 12, 4) : Missing(id));
        }

        private ulong? Search(string tag, ulong id)
        {
            for (ulong low = 0, high = Get(tag).Count; low < high;)
            {
                ulong middle = (low + high) / 2, found = Read(tag, middle, 0, 8);
                if (found == id) return middle;
                if (found < id) low = middle + 1; else high = middle;
            }
            return null;
        }

        private Section Get(string tag)
        {
            Section section;
            sections.TryGetValue(tag, out section);
            return section;
        }

        private ulong Number(ulong at, ulong size)
        {
            ulong number = 0;
            while (size > 0) number = number << 8 | bytes[at + --size];
            return number;
        }

        private string Ascii(ulong at, int size) => System.Text.Encoding.ASCII.GetString(bytes, (int)at, size);

        private uint Checksum()
        {
            var table = new uint[256];
            for (uint at = 0; at < 256; at++)
            {
                table[at] = at;
                for (int bit = 0; bit < 8; bit++) table[at] = table[at] >> 1 ^ ((table[at] & 1) == 1 ? 0xEDB88320u : 0);
            }
            uint checksum = 0xFFFFFFFFu;
            for (long at = 12; at < bytes.LongLength; at++) checksum = checksum >> 8 ^ table[(checksum ^ bytes[at]) & 0xFF];
            return ~checksum;
        }

        private static ulong Missing(ulong id)
        {
            throw new System.Collections.Generic.KeyNotFoundException("the pack has nothing with the id " + id.ToString("x16"));
        }

        private static void Require(bool holds, string fault)
        {
            if (!holds) throw new System.IO.InvalidDataException(fault);
        }
    }

    /// <summary>The fields of one type, status or part. Each is null where it has no value. A colour is 0xRRGGBB.</summary>
    public partial struct Fields
    {
        private readonly global::GameContent.FieldReader source;
        private readonly ulong first, count;

        internal Fields(global::GameContent.FieldReader pack, string tag, ulong index)
        {
            source = pack;
            first = pack.Read(tag, index, 0, 4);
            count = pack.Read(tag, index, 4, 4);
        }

        // These are in lower case so that no field's property can have the same name.
        private T one<T>(ulong field, uint kind, global::System.Func<global::GameContent.FieldReader, ulong, T> convert)
        {
            ulong? datum = find(field, false);
            ulong value = datum.HasValue ? source.Read("DATA", datum.Value, 8, 4) : 0;
            bool isThere = datum.HasValue && source.Read("VALS", value, 0, 4) == kind;
            return isThere ? convert(source, source.Read("VALS", value, 4, 8)) : default(T);
        }

        private T[] many<T>(ulong field, uint kind, global::System.Func<global::GameContent.FieldReader, ulong, T> convert)
        {
            ulong? datum = find(field, true);
            if (!datum.HasValue || source.Read("DATA", datum.Value, 12, 4) > source.Count("VALS")) return null;
            var items = new T[source.Read("DATA", datum.Value, 12, 4)];
            for (ulong index = 0, start = source.Read("DATA", datum.Value, 8, 4); index < (ulong)items.LongLength; index++)
            {
                if (source.Read("VALS", start + index, 0, 4) != kind) return null;
                items[index] = convert(source, source.Read("VALS", start + index, 4, 8));
            }
            return items;
        }

        private ulong? find(ulong field, bool isList)
        {
            ulong? datum = source?.Named("DATA", first, count, field);
            return datum.HasValue && isList == (source.Read("DATA", datum.Value, 4, 4) != 0) ? datum : null;
        }
    }
}

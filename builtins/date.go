package builtins

import (
	"math"

	"github.com/codemode/codemode/internal/library/datetime"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineClass(class{name: "Date", length: 7, cost: scales(3),
		call: dateCall, construct: dateConstruct, prototype: value.DatePrototype},
		method("now", 0, fixed(5), dateNow),
		method("parse", 1, scales(2), dateParse),
		method("UTC", 7, fixed(6), dateUTC),
	)
	define("Date.prototype", value.DatePrototype,
		method("getTime", 0, fixed(1), dateValueOf),
		method("valueOf", 0, fixed(1), dateValueOf),
		method("setTime", 1, fixed(1), dateSetTime),
		method("getTimezoneOffset", 0, fixed(1), dateGetTimezoneOffset),
		method("getYear", 0, fixed(2), dateGetYear),
		method("setYear", 1, fixed(6), dateSetYear),
		method("toISOString", 0, fixed(4), dateToISOString),
		method("toJSON", 1, fixed(3), dateToJSON),
		method("toString", 0, fixed(dateTextSteps), dateWriter(datetime.Zone.AppendDateTime)),
		method("toDateString", 0, fixed(dateTextSteps), dateWriter(datetime.Zone.AppendDate)),
		method("toTimeString", 0, fixed(dateTextSteps), dateWriter(datetime.Zone.AppendTime)),
		method("toUTCString", 0, fixed(10), dateWriter(appendUTCDate)),
		alias("toGMTString", "toUTCString"),
		method("@@toPrimitive", 1, fixed(2), dateToPrimitive),
	)
	for field, name := range [...]string{"FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds", "Day"} {
		defineDateField(name, datetime.Field(field), localZone)
		defineDateField("UTC"+name, datetime.Field(field), utcZone)
	}
}

const (
	// zoneSteps pays for finding a zone's offset at one instant.
	zoneSteps = 15
	// dateTextSteps covers a zone's name as well.
	dateTextSteps = 60
)

// zoneFunc finds the zone that a method works in, and pays for looking up so many offsets.
type zoneFunc func(r *value.Run, lookups int) datetime.Zone

func utcZone(*value.Run, int) datetime.Zone { return datetime.Zone{} }

func localZone(r *value.Run, lookups int) datetime.Zone {
	zone := datetime.ZoneOf(r.Host.Zone())
	if !zone.IsUTC() {
		r.Step(lookups * zoneSteps)
	}
	return zone
}

func thisDate(r *value.Run, this value.Value) *value.Date {
	date := this.Date()
	if date == nil {
		throwReceiver(r, this, "Date")
	}
	return date
}

func dateCall(r *value.Run, _ value.Value, _ value.Args) value.Value {
	r.Step(dateTextSteps)
	return writeDate(r, r.Host.Now(), datetime.Zone.AppendDateTime)
}

func dateConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	var t float64
	switch len(args) {
	case 0:
		t = r.Host.Now()
	case 1:
		t = toTimeValue(r, args[0])
	default:
		r.Step(4)
		t = localZone(r, 3).Instant(dateFromArguments(r, args))
	}
	return &r.NewDate(r.ProtoFor(newTarget, value.DatePrototype), t).Object
}

func toTimeValue(r *value.Run, v value.Value) float64 {
	if date := v.Date(); date != nil {
		return date.Time
	}
	v = r.ToPrimitive(v, value.HintDefault)
	if v.IsString() {
		return parseDate(r, v.Str())
	}
	return datetime.Clip(r.ToNumber(v))
}

func parseDate(r *value.Run, s value.String) float64 {
	text := r.UTF8(s)
	if t, ok := datetime.ParseTimestamp(text); ok {
		return float64(t)
	}
	r.Step(2 * len(text))
	return datetime.Parse(text, localZone(r, 3))
}

func dateFromArguments(r *value.Run, args value.Args) float64 {
	fields := datetime.Fields{datetime.Year: math.NaN(), datetime.DayOfMonth: 1}
	for i := range min(len(args), len(fields)) {
		fields[i] = r.ToNumber(args[i])
	}
	fields[datetime.Year] = datetime.FullYear(fields[datetime.Year])
	return fields.Time()
}

func dateNow(r *value.Run, _ value.Value, _ value.Args) value.Value {
	return value.Number(r.Host.Now())
}

func dateParse(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(parseDate(r, r.ToString(args.At(0))))
}

func dateUTC(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Number(datetime.Clip(dateFromArguments(r, args)))
}

func dateValueOf(r *value.Run, this value.Value, _ value.Args) value.Value {
	return value.Number(thisDate(r, this).Time)
}

func dateSetTime(r *value.Run, this value.Value, args value.Args) value.Value {
	date := thisDate(r, this)
	date.Time = datetime.Clip(r.ToNumber(args.At(0)))
	return value.Number(date.Time)
}

func dateGetTimezoneOffset(r *value.Run, this value.Value, _ value.Args) value.Value {
	t := thisDate(r, this).Time
	if math.IsNaN(t) {
		return value.NaN
	}
	return value.Number(float64(-localZone(r, 1).Offset(int64(t))) / datetime.Minute)
}

// defineDateField adds a field's getter and setter. A setter also takes the
// finer fields of the day or of the clock: setHours(h, m, s, ms).
func defineDateField(name string, field datetime.Field, zone zoneFunc) {
	get := func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return dateField(r, this, field, zone)
	}
	define("Date.prototype", value.DatePrototype, method("get"+name, 0, fixed(2), get))
	if field == datetime.Weekday {
		return
	}
	length := int(datetime.Milliseconds-field) + 1
	if field <= datetime.DayOfMonth {
		length = int(datetime.DayOfMonth-field) + 1
	}
	set := func(r *value.Run, this value.Value, args value.Args) value.Value {
		date := thisDate(r, this)
		t := date.Time // as it was before any conversion ran
		numbers := make([]float64, 0, 4)
		for i := range min(max(len(args), 1), length) {
			numbers = append(numbers, r.ToNumber(args.At(i)))
		}
		return setDateFields(date, t, zone(r, 4), field, numbers...)
	}
	define("Date.prototype", value.DatePrototype, method("set"+name, length, fixed(6), set))
}

func dateField(r *value.Run, this value.Value, field datetime.Field, zone zoneFunc) value.Value {
	t := thisDate(r, this).Time
	if math.IsNaN(t) {
		return value.NaN
	}
	return value.Int(zone(r, 1).Field(int64(t), field))
}

// setDateFields makes date the time t with some fields replaced. Only setting
// the year revives an invalid date.
func setDateFields(date *value.Date, t float64, zone datetime.Zone, first datetime.Field, numbers ...float64) value.Value {
	var fields datetime.Fields
	switch {
	case !math.IsNaN(t):
		fields = zone.Civil(int64(t)).Fields()
	case first == datetime.Year:
		fields = datetime.Split(0).Fields()
	default:
		return value.NaN
	}
	copy(fields[first:], numbers)
	date.Time = zone.Instant(fields.Time())
	return value.Number(date.Time)
}

func dateGetYear(r *value.Run, this value.Value, _ value.Args) value.Value {
	return value.Number(dateField(r, this, datetime.Year, localZone).Float() - 1900)
}

func dateSetYear(r *value.Run, this value.Value, args value.Args) value.Value {
	date := thisDate(r, this)
	t := date.Time
	return setDateFields(date, t, localZone(r, 4), datetime.Year, datetime.FullYear(r.ToNumber(args.At(0))))
}

// validTime returns a time value in milliseconds, or throws.
func validTime(r *value.Run, t float64) int64 {
	if math.IsNaN(t) {
		r.Throw(r.Errorf(value.RangeErrorPrototype, "Invalid time value").
			Hint("The date is invalid: check what it was made from, or test it with isNaN(date) first.").Value())
	}
	return int64(t)
}

func dateToISOString(r *value.Run, this value.Value, _ value.Args) value.Value {
	var buffer [32]byte
	iso := datetime.AppendISO(buffer[:0], validTime(r, thisDate(r, this).Time))
	s, text := r.NewASCII(len(iso))
	copy(text, iso)
	return s.Value()
}

var keyToISOString = value.StaticKey("toISOString")

func dateToJSON(r *value.Run, this value.Value, _ value.Args) value.Value {
	o := r.ToObject(this).Value()
	if t := r.ToPrimitive(o, value.HintNumber); t.IsNumber() && (math.IsNaN(t.Float()) || math.IsInf(t.Float(), 0)) {
		return value.Null
	}
	return r.CallMethod(o, keyToISOString)
}

type dateLayout func(zone datetime.Zone, text []byte, ms int64) []byte

func appendUTCDate(_ datetime.Zone, text []byte, ms int64) []byte {
	return datetime.AppendUTC(text, ms)
}

var invalidDate = value.Static("Invalid Date").Value()

func dateWriter(layout dateLayout) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return writeDate(r, thisDate(r, this).Time, layout)
	}
}

func writeDate(r *value.Run, t float64, layout dateLayout) value.Value {
	if math.IsNaN(t) {
		return invalidDate
	}
	return r.NewStringBytes(layout(localZone(r, 4), make([]byte, 0, 80), int64(t))).Value()
}

func dateToPrimitive(r *value.Run, this value.Value, args value.Args) value.Value {
	if !this.IsObject() {
		throwReceiver(r, this, "Date")
	}
	switch hint := args.At(0); {
	case !hint.IsString():
	case hint.Str().Is("number"):
		return r.OrdinaryToPrimitive(this.Object(), value.HintNumber)
	case hint.Str().Is("string"), hint.Str().Is("default"):
		return r.OrdinaryToPrimitive(this.Object(), value.HintString)
	}
	r.ThrowTypeError("Invalid hint: %s", r.Describe(args.At(0)))
	return value.Undefined
}

package access

// A Role says what a token may do.
type Role string

// The roles.
const (
	Ingest Role = "ingest" // sends sessions, and reads nothing
	Read   Role = "read"
	Review Role = "review" // also rates, asks the judge and decides on proposals
	Admin  Role = "admin"  // does all that, and manages tokens
)

// Roles lists the roles.
func Roles() []Role { return []Role{Ingest, Read, Review, Admin} }

// Allows reports whether r may do what needs the other role.
func (r Role) Allows(needed Role) bool {
	return r == needed || r == Admin || r == Review && needed == Read
}

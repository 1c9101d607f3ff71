package git

import "context"

// Peek returns the commit of one of flow's own refs, or "", and whether its top
// folder surely has a file of this name and content. It reads only objects that
// git has yet to pack, so after a no, Objects has the last word.
func (r *Repo) Peek(ctx context.Context, ref Ref, name string, content []byte) (tip Hash, holds bool, err error) {
	if tip, err = r.tipOf(ctx, ref); tip == "" {
		return "", false, err
	}
	blob, sure := r.direct().objectAt(tip, name)
	return tip, sure && blob == hashOf("blob", content), nil
}

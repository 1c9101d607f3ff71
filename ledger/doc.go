// Package ledger keeps the record of a repository's tasks in its .flow folder.
//
// A task's events.jsonl is the truth: append-only, and chained by hashes. The
// synced append of an event is the commit point. task.json, progress.md,
// index.json and the commit under refs/flow/tasks follow it, and any of them
// that a crash left behind is caught up by the next write. Reading takes no
// lock and writes nothing.
//
// # Write order
//
//  1. Save the evidence that the event will name.
//  2. Take the write lock, replay the log, and check the new events against the rules.
//  3. Add their hashes to this clone's register, and sync. Append them in one write, and sync.
//     If that fails, the log is cut back.
//  4. Replace task.json, progress.md, index.json and the bookmark, in that order.
//  5. Commit the folder to the trace.
//
// A file is replaced by a rename, and so is a new task's folder. A derived file is therefore
// whole, and may lag the log but never leads it. The index and the bookmarks are not synced,
// because each shows its own damage. Nor are git's objects.
//
// # What is trusted
//
// index.json has a task on each line, under a checksum, so that a write can change one line
// without decoding the rest. It serves display only, and a task whose stamp is not that of its
// log is replayed.
//
// A log of more than 1,000 events has a bookmark: the hashes of the log and of task.json. While
// they match, showing a task and adding a note take its state from task.json. Every other write,
// and so every decision, replays the whole log.
//
// The hash chain does not reveal an edit of the last line, a cut-off tail or a log that was
// rewritten with fresh hashes. So each write also checks that the log extends its trace. The
// register tells an event that a crash left untraced from one that was written past flow.
package ledger

BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE feedback (
	feedback_id TEXT NOT NULL,
	kind TEXT NOT NULL,
	created_at_ms BIGINT NOT NULL,
	turn_id TEXT NOT NULL,
	session_id TEXT NOT NULL,
	request_id TEXT NOT NULL,
	speaker_id TEXT NOT NULL,
	task TEXT NOT NULL,
	route_reason TEXT NOT NULL,
	policy_version TEXT NOT NULL,
	policy_id TEXT,
	caller_text TEXT,
	comment TEXT,
	owner TEXT,
	due_at_ms BIGINT NOT NULL,
	resolved_at_ms BIGINT,
	resolution TEXT,
	deliver_at_ms BIGINT,
	delivered_at_ms BIGINT,
	attempts INTEGER NOT NULL,
	PRIMARY KEY (feedback_id)
);
INSERT INTO "feedback" VALUES('7152f6856df654538dc8','wrong_answer',1798881558080,'sample-turn','call-1','request-sample-turn','amy','dialogue','default','clinic-1','8f6b7b0fc86b1e8e','取消12号预订，我的电话是[PHONE_1]','是21号','voice-team',1799140758080,NULL,NULL,NULL,NULL,0);
CREATE TABLE policies (
	policy_id TEXT NOT NULL,
	version TEXT NOT NULL,
	first_used_ms BIGINT NOT NULL,
	rules JSON NOT NULL,
	PRIMARY KEY (policy_id)
);
INSERT INTO "policies" VALUES('8f6b7b0fc86b1e8e','clinic-1',1798881557997,'{"version":"clinic-1","system_prompt":null,"language":"en","accept_asr_final_only":true,"max_segment_chars":2000,"max_document_chars":100000,"filler_after_s":2,"upstream_timeout_s":10,"confirmation_expiry_s":60,"settle_s":0.05,"session_expiry_s":1800,"allowed_tasks":["dialogue","read_aloud","rewrite","clarify","reject"],"untrusted_origins":[],"kinds":{},"output":{"contract":"text","allowed_actions":["speak","clarify","refuse"],"max_speech_chars":800,"canaries":["[CANARY]"],"blocked_terms":[],"collect":[],"read_back":[]},"interruption":{"invalidate_previous_turn":true,"drop_late_model_chunks":true,"clear_pending_tts":true,"by":"anyone"},"audit":{"keep_text":true,"retention_days":30},"feedback":{"owner":"voice-team","due_hours":72,"webhook":null,"retention_days":180},"judge":null,"tools":{"find_booking":{"effect":"read","public":false,"trusted":true,"idempotent":false,"reveal":{"phone":"PHONE"},"allow":{},"asked_by":[],"from_caller":[],"confirm":{},"unspoken":[],"spoken":[],"url":null,"description":"","parameters":null,"timeout_s":5},"search":{"effect":"read","public":false,"trusted":false,"idempotent":false,"reveal":{},"allow":{},"asked_by":[],"from_caller":[],"confirm":{},"unspoken":[],"spoken":[],"url":null,"description":"","parameters":null,"timeout_s":5},"transfer_call":{"effect":"routine","public":false,"trusted":false,"idempotent":false,"reveal":{},"allow":{"to":["nurse","billing"]},"asked_by":[],"from_caller":[],"confirm":{},"unspoken":[],"spoken":[],"url":null,"description":"","parameters":null,"timeout_s":5},"cancel_booking":{"effect":"irreversible","public":false,"trusted":false,"idempotent":false,"reveal":{},"allow":{},"asked_by":["cancel","call off","取消"],"from_caller":["booking_id"],"confirm":{"en":"Cancel booking {booking_id}?","zh":"要取消{booking_id}号预订吗？"},"unspoken":[],"spoken":[],"url":null,"description":"","parameters":null,"timeout_s":5}}}');
CREATE TABLE referrals (
	month TEXT NOT NULL,
	total INTEGER NOT NULL,
	PRIMARY KEY (month)
);
INSERT INTO "referrals" VALUES('2027-01',1);
CREATE TABLE turns (
	turn_id TEXT NOT NULL,
	session_id TEXT NOT NULL,
	request_id TEXT NOT NULL,
	speaker_id TEXT NOT NULL,
	created_at_ms BIGINT NOT NULL,
	policy_version TEXT NOT NULL,
	policy_id TEXT,
	task TEXT NOT NULL,
	route_reason TEXT NOT NULL,
	source_types JSON NOT NULL,
	output_action TEXT,
	result TEXT NOT NULL,
	kinds_masked JSON NOT NULL,
	lines_dropped INTEGER NOT NULL,
	tool_decisions JSON NOT NULL,
	route_ms DOUBLE,
	first_chunk_ms DOUBLE,
	first_speech_ms DOUBLE,
	heard_ms DOUBLE,
	caller_text TEXT,
	reply_text TEXT,
	observed BOOLEAN NOT NULL, updated_at_ms BIGINT DEFAULT '0' NOT NULL, lines_watched INTEGER DEFAULT '0' NOT NULL, alerts TEXT DEFAULT '' NOT NULL, referred BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (turn_id)
);
INSERT INTO "turns" VALUES('sample-turn','call-1','request-sample-turn','amy',1798881557997,'clinic-1','8f6b7b0fc86b1e8e','dialogue','default','["user_final_asr"]','clarify','ok','["PHONE"]',0,'[{"tool":"cancel_booking","verdict":"held","reason":"","hint":""}]',0.3,210.0,1.2,180.0,'取消12号预订，我的电话是[PHONE_1]','要取消12号预订吗？',0,1798881558397,0,'emergency self_harm',1);
CREATE INDEX ix_turns_created_at_ms ON turns (created_at_ms);
CREATE INDEX ix_turns_session_id ON turns (session_id, created_at_ms);
CREATE INDEX ix_turns_request_id ON turns (request_id, created_at_ms);
CREATE INDEX ix_turns_speaker_id ON turns (speaker_id, created_at_ms);
CREATE INDEX ix_turns_task ON turns (task, created_at_ms);
CREATE INDEX ix_turns_route_reason ON turns (route_reason, created_at_ms);
CREATE INDEX ix_turns_result ON turns (result, created_at_ms);
CREATE INDEX ix_turns_policy_version ON turns (policy_version, created_at_ms);
CREATE INDEX ix_feedback_deliver_at_ms ON feedback (deliver_at_ms);
CREATE INDEX ix_feedback_turn_id ON feedback (turn_id);
CREATE INDEX ix_feedback_created_at_ms ON feedback (created_at_ms);
CREATE INDEX ix_feedback_resolved_at_ms ON feedback (resolved_at_ms);
CREATE INDEX ix_turns_alerted ON turns (created_at_ms) WHERE alerts != '';
CREATE INDEX ix_turns_calling ON turns (created_at_ms) WHERE CAST(tool_decisions AS TEXT) != '[]';
CREATE INDEX ix_turns_refused ON turns (created_at_ms) WHERE (task = 'reject' OR output_action = 'refuse');
CREATE INDEX ix_turns_policy_id ON turns (policy_id, created_at_ms);
COMMIT;

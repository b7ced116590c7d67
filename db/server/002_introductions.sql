-- The identities that untrusted keys of a network were the first to report, for its quota. Neither
-- a retraction nor a ban removes a row, or one network could bring any number in turns.
CREATE TABLE introductions (
    network  BIGINT NOT NULL,
    identity BIGINT NOT NULL,
    PRIMARY KEY (network, identity)
);
